"""The fields of a product page's own product besides the title and the prices."""

from webominer.miner.blocks.groups import Block
from webominer.miner.candidates.card import Candidate, Card
from webominer.miner.detail.subject import Subject
from webominer.miner.fields import presentation
from webominer.miner.fields.captions import split_caption
from webominer.miner.fields.identifiers import choose_sku, unmarked_gtin
from webominer.miner.fields.marks import add_mark_candidates, is_brand_name
from webominer.miner.fields.ratings import add_rating
from webominer.miner.fields.reviews import read_reviews
from webominer.miner.fields.scope import Scope
from webominer.miner.fields.stock import data_features, read_stock
from webominer.miner.fields.terms import add_terms
from webominer.miner.fields.variants import read_variants, selected_variant, shown_variant
from webominer.miner.listing.duplicates import fill_missing
from webominer.miner.model import Features, score, shipped_weights
from webominer.tuples import Product

_FROM_DATA = ("image", "brand", "description", "rating", "review_count", "condition")
_LARGEST_BOX = 80
_CAPTION_REACH = 45


def page_stock(subject: Subject) -> str | None:
    return read_stock(page_scope(subject), stock_context(subject))


def stock_context(subject: Subject) -> Features:
    marked = [item.product.availability for item in (*subject.marked, subject.data.open_graph)]
    selected = selected_variant(subject)
    return data_features(
        {
            "the data": marked if any(marked) else subject.data.loose_availability,
            "a script": [item.product.availability for item in subject.state],
            "the selected variant": [selected.availability] if selected else [],
        }
    )


def add_page_fields(product: Product, subject: Subject, codes: dict[str, list[str]]) -> None:
    """The product must have its title and prices. `codes` are the subject's `captioned_codes`."""
    scope, tagged = page_scope(subject), subject.data.open_graph.product
    product.sku = choose_sku(subject, codes)
    _add_from_data(product, subject)
    fill_missing(product, tagged, ("brand", "condition"))
    product.specifications = presentation.read_specifications(subject) | product.specifications
    product.mpn = product.mpn or next(iter(codes.get("mpn", ())), None) or tagged.mpn
    product.gtin = product.gtin or tagged.gtin or unmarked_gtin(subject, codes, product.sku)
    product.brand = product.brand or _brand(subject, scope, product.specifications)
    product.description = product.description or presentation.description(subject) or tagged.description
    # Unless the tags are a product's, their picture is often the shop's own.
    tagged_image = tagged.image if "product" in subject.data.meta.get("og:type", "").lower() else None
    product.image = product.image or tagged_image or presentation.picture(subject) or tagged.image
    product.reviews = max(product.reviews, read_reviews(subject), key=len)
    add_terms(product, scope)
    if product.rating is None:
        add_rating(product, scope)


def page_scope(subject: Subject) -> Scope:
    """Its box is the largest element around the heading that is still small and holds no other product."""
    box = heading = subject.heading.element
    while box.depth and box.parent.end - box.parent.start <= _LARGEST_BOX:
        if any(box.parent.start <= card.block.start < box.parent.end for card in subject.cards):
            break
        box = box.parent
    elements, title = subject.content.separators[box.index : box.index_end], range(heading.start, heading.end)
    return Scope(subject.layout, range(box.start, box.end), elements, title, subject.said, subject.distance)


def _add_from_data(product: Product, subject: Subject) -> None:
    marked = [item.product for item in subject.marked]
    known = [*marked, *(item.product for item in subject.state)]
    product.variants = read_variants(subject, product.price)
    if variant := shown_variant(subject, product):
        product.gtin = variant.gtin
    # Each variant has codes of its own, so none of them is the product's.
    has_variants = len({each.gtin for each in marked if each.gtin}) > 1
    for each in known:
        fill_missing(product, each, _FROM_DATA if has_variants else (*_FROM_DATA, "gtin", "mpn"))
    for each in marked:
        fill_missing(product, each, ("seller", "shipping"))
        product.reviews = product.reviews or each.reviews
        product.specifications = product.specifications or each.specifications
        if each.price == product.price and not product.unit:
            product.unit_price, product.unit = each.unit_price, each.unit
    product.review_count = product.review_count or None


def _brand(subject: Subject, scope: Scope, specifications: dict[str, str]) -> str | None:
    """From the specifications, or as on a card: from beside the heading and from after a caption."""
    heading, box = subject.heading, subject.heading.element
    for name, value in specifications.items():
        if split_caption(name) == ("brand", "") and is_brand_name(value, heading.text.lower()):
            return value
    captions = [at + step for at in scope.near("brand", _CAPTION_REACH)[:3] for step in (0, 1)]
    places = [at for at in (*range(box.start - 4, box.end + 5), *captions) if at in subject.window]
    card = Card(subject.layout, Block(box.start, box.end, box))
    title = Candidate(box.start, box.end, box, None, heading.text, {})
    add_mark_candidates(card, title, (at for at in places if subject.is_shown(at) and subject.is_own(at)))
    weights = shipped_weights()["brand"]
    # The last step of a breadcrumb also stands before the title, and opens it.
    named = [each for each in card.candidates["brand"] if each.features["captioned"] or "class:brand" in each.features]
    best = max(named, key=lambda each: score(each.features, weights), default=None)
    return best.text if best and score(best.features, weights) > 0 else None
