"""One name for each brand, and the brands that the warehouse's offers teach."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, select

from webominer.analysis import fulltext
from webominer.analysis.attributes import Definitions
from webominer.analysis.attributes.reading import NO_VALUE
from webominer.analysis.categories.taxonomy import taxonomy
from webominer.analysis.words import Phrases, key, tokens
from webominer.warehouse import rows
from webominer.warehouse.schema.core import offer
from webominer.warehouse.schema.questions import brand

NOT_A_BRAND = ""
"""The stored name of a label that a page shows where the brand might stand, such as "Free delivery"."""
_SAMPLE = 200
_TERMS_OF_SALE = """
guarantee, warranty, delivery, shipping, in stock, listing, sponsored, angebot, versand, garantie, livraison,
envío, frete, garantia, spedizione, dostawa,
доставка, гарантия, 包邮, 付款, 送料, 배송, 상품"""
_LABEL_WORDS = Phrases((words, True) for words in _TERMS_OF_SALE.split(","))


def known_brands(connection: Connection) -> dict[str, str]:
    """By key."""
    return dict(connection.execute(select(brand.c.key, brand.c.name)).all())


def brand_of(stated: str | None, title: str, known: dict[str, str], definitions: Definitions) -> str | None:
    """The stated brand under its one name, else a known brand with which the title starts."""
    name = definitions["brand"].canonical(stated or "")
    if key(name) not in NO_VALUE and (found := known.get(key(name), name)):
        return found
    leading = tokens(title[:80])[:3]
    return next(filter(None, (known.get("".join(leading[:end])) for end in (3, 2, 1))), None)


def learn_brands(
    connection: Connection, offers: Sequence[tuple[str | None, str | None]], definitions: Definitions
) -> set[int]:
    """Store the new brands among these stated brands and titles. Returns the offers whose titles may name them."""
    titles: dict[str, list[str]] = defaultdict(list)
    names: dict[str, str] = {}
    for stated, title in offers:
        name = definitions["brand"].canonical(stated or "")
        if len(key(name)) > 1 and key(name) not in NO_VALUE:
            titles[key(name)].append(title or "")
            names[key(name)] = max(name, names.get(key(name), name), key=_is_usual_spelling)
    for (spelled,) in rows.where_in(connection, select(brand.c.key), brand.c.key, names):
        del names[spelled]
    ids: set[int] = set()
    for spelled, name in names.items():
        is_label = _LABEL_WORDS.occur_in(tokens(name)) or _is_label(spelled, titles[spelled][:_SAMPLE], definitions)
        rows.insert(connection, brand, [{"key": spelled, "name": NOT_A_BRAND if is_label else name}])
        if not is_label:
            named = fulltext.matching(connection, fulltext.exactly(tokens(name)), in_name=True)
            ids.update(connection.scalars(select(offer.c.id).where(offer.c.id.in_(named), offer.c.brand.is_(None))))
    return ids


def _is_usual_spelling(name: str) -> tuple[bool, str]:
    return not (name.isupper() or name.islower()), name


def _is_label(spelled: str, titles: list[str], definitions: Definitions) -> bool:
    """Whether no title bears the name out, while they start with several well-known brands."""
    well_known = definitions["brand"]
    if spelled in well_known.by_key or any(spelled in key(title) for title in titles):
        return False
    own = [title for title in titles if not taxonomy().is_accessory(title)]
    starts = [name for title in own for start, _, (name, _) in well_known.values.find(tokens(title)[:4]) if start < 2]
    return len(set(starts)) > 1 and len(starts) >= len(titles) / 3
