"""A postal address in a page's text. A town's name counts only beside a postal code that fits its country."""

import re
from collections import Counter
from collections.abc import Iterator

from webominer.analysis.places.gazetteer import Place, postal_pattern, towns

_TOWN = r"[^\W\d_][^\W\d_.'-]*(?:[ .'-]{1,2}[^\W\d_]+){0,3}"
_REGION_THEN_CODE = re.compile(
    r",? (?P<region>[A-Z]{2,3}|(?<=, )[A-Z][a-zé]+(?: [A-Z][a-z]+)?),? +(?P<code>[A-Z]\d[A-Z] ?\d[A-Z]\d|\d{4,5})\b"
)
_BRITISH_CODE = re.compile(r",? [A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b")
_CODE_THEN_TOWN = re.compile(
    rf"(?<![\w.])(?:[A-Z]{{1,2}}-)?(?P<code>\d{{4}} ?[A-Z]{{2}}|\d{{4,6}}|\d\d-\d{{3}}|\d{{3}} \d\d|\d{{4}}-\d{{3}}),? "
    rf"(?P<town>{_TOWN})"
)
_STREET = re.compile(
    r"(?:stra(?:ß|ss)e|str\.|weg|platz|allee|damm|gasse|\bring|straat|laan|plein|gatan|vägen|vej|gade|katu)\b"
    r"|str\.|\b(?:rue|avenue|av|boulevard|bd|chemin|quai|route|via|viale|piazza|corso|calle|avenida|plaza|rua|ul|al)\b",
    re.IGNORECASE,
)
_REACH = 60
_LONGEST_TEXT = 20_000
_CODE_BEFORE_TOWN = "AT BE CH CZ DE DK ES FI FR IT LU NL NO PL PT SE SK"


def place_in(text: str, country: str = "") -> Place | None:
    """The town that most addresses in the text name. A tie, as among a chain's branches, is no answer.

    A postal code fits many countries, so pass the shop's if it is known.
    """
    ranked = Counter(_places(" ".join(text[-_LONGEST_TEXT:].split()), country)).most_common(2)
    return ranked[0][0] if len(ranked) == 1 or (ranked and ranked[0][1] > ranked[1][1]) else None


def _places(text: str, country: str) -> Iterator[Place]:
    for found in _REGION_THEN_CODE.finditer(text):
        yield from _first(_names_before(text, found.start()), (found["region"],), found["code"])
    for found in _BRITISH_CODE.finditer(text):
        yield from _first(_names_before(text, found.start()), ("GB",), None)
    for found in _CODE_THEN_TOWN.finditer(text):
        # Without a street, "2024 Nice things" would be an address.
        if found["town"][0].isupper() and _STREET.search(text[max(0, found.start() - _REACH) : found.start()]):
            words = found["town"].split()
            names = [" ".join(words[:end]).rstrip(".") for end in range(len(words), 0, -1)]
            places = _first(names, (country,), found["code"])
            yield from (place for place in places if country or place.country in _CODE_BEFORE_TOWN)


def _names_before(text: str, end: int) -> list[str]:
    words = re.split(r"[,|·•:\d]", text[max(0, end - _REACH) : end])[-1].split()[-3:]
    return [" ".join(words[start:]) for start in range(len(words)) if words[start][0].isupper()]


def _first(names: list[str], regions: tuple[str, ...], code: str | None) -> list[Place]:
    for name in names:
        for town in towns(name, regions):
            pattern = postal_pattern(town.country)
            if code is None or (pattern and any(re.match(pattern, it) for it in (code, re.sub("[ -]", "", code)))):
                return [town]
    return []
