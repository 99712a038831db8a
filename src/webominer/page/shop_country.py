"""The country that a shop is in, from the addresses, telephone numbers and taxes that its page names."""

import re
from collections import Counter
from functools import cache

from turbohtml.clean import LinkDetector, PhoneNumbers, PhoneType

from webominer.page.content import Content
from webominer.page.embedded import EmbeddedData
from webominer.page.objects import FOOT, TextObject

_PROVINCES = "AB|BC|MB|NB|NL|NS|NT|NU|ON|PE|QC|SK|YT|Alberta|Columbia|Manitoba|Brunswick|Scotia|Ontario|Qu[eé]bec"
_STATES = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY]"
)
_POSTCODES = {
    "ca": rf"[ABCEGHJ-NPRSTVXY]\d[A-Z] \d[A-Z]\d\b|(?:{_PROVINCES})\)?,? [A-Z]\d[A-Z]\d[A-Z]\d",
    "au": r"(?:NSW|VIC|QLD|WA|SA|TAS|ACT|NT|Victoria|Queensland|Wales|Australia),? [02-7]\d{3}\b(?![.,-]\d)",
    "nz": r"(?:Auckland|Wellington|Christchurch|Dunedin|Tauranga),? \d{4}\b",
    "sg": r"Singapore,? \(?\d{6}\b",
    "us": rf"(?:{_STATES}),? \d{{5}}\b",
}
_TOWNS = {
    "ca": rf"(?:{_PROVINCES}),? Canada|(?:Toronto|Ottawa|Mississauga|Vancouver|Calgary|Edmonton|Winnipeg"
    rf"|Montr[eé]al|Halifax),? \(?(?:{_PROVINCES}|British|Nova|Canada)\b",
    "us": rf", (?:{_STATES})\b",
    "au": r"(?:Sydney|Melbourne|Brisbane|Perth|Adelaide),? (?:NSW|VIC|QLD|Australia)",
    "nz": r"(?:Auckland|Wellington|Christchurch|Dunedin|Tauranga),? (?:NZ|New Zealand)",
}
_TAXES = {
    "ca": r"HST\b|QST\b|TVQ\b|GST ?(?:/|and|&|\+) ?PST",
    "au": r"A[BC]N:? ?\d\d",
    "nz": r"NZBN\b",
    "sg": r"UEN:? ?\d",
    "in": r"GSTIN\b",
    "ar": r"CUIT\b",
    "no": r"MVA\b",
    "dk": r"CVR\b",
}
_NAMES = {"canada": "ca", "australia": "au", "new zealand": "nz", "singapore": "sg", "united states": "us", "usa": "us"}
_NAMES |= {"mexico": "mx", "méxico": "mx", "chile": "cl", "argentina": "ar", "colombia": "co", "can": "ca", "aus": "au"}
_ANYWHERE = (PhoneType.TOLL_FREE, PhoneType.PREMIUM_RATE)
_EDGE = 6000
"""A shop names itself at the top and the bottom of its page. Between them, an address may be a maker's."""


def shop_country(content: Content, data: EmbeddedData) -> str | None:
    """In lower case. Each kind of evidence has one vote, and a whole address has two. None if no country leads."""
    text = content.all_text
    text = text if len(text) < 2 * _EDGE else f"{text[:_EDGE]} | {text[-_EDGE:]}"
    links = content.document.select('a[href^="tel:"], a[href*="wa.me/"], a[href*="send?phone="]')[:5]
    dialled = (re.sub(r".*(?:wa\.me/|phone=)\+?", "tel:+", link.attr("href") or "")[:40] for link in links)
    found = _detector().find(" | ".join((text, *dialled)).replace("\x1f", " | "))
    stated = (name.lower() for name in data.countries)
    marked = [(match.lastgroup or "").partition("_") for match in _marks().finditer(text.replace("\x1f", " "))]
    # With no postcode, a town above the foot is often a reviewer's.
    foot = [leaf.text for leaf in content.objects[-150:] if type(leaf) is TextObject and leaf.flags & FOOT]
    last = " ".join(foot) or text[-300:]
    kinds = (
        (1, {country for country, pattern in _TOWNS.items() if re.search(pattern, last)}),
        (2, {name if len(name) == 2 else _NAMES.get(name) for name in stated}),
        (2, {country for kind, _, country in marked if kind == "postcode"}),
        (1, {country for kind, _, country in marked if kind == "tax"}),
        (1, {(each.phone.region or "").lower() for each in found if each.phone and each.phone.type not in _ANYWHERE}),
        (1, {ending for each in found if each.is_email and len(ending := each.text.rpartition(".")[2].lower()) == 2}),
    )
    votes = Counter(country for weight, countries in kinds for country in filter(None, [*countries] * weight))
    ranked = votes.most_common(2)
    return ranked[0][0] if len(ranked) == 1 or (ranked and ranked[0][1] > ranked[1][1]) else None


@cache
def _detector() -> LinkDetector:
    """Canada and the United States share their way of writing numbers, and the area code tells them apart."""
    return LinkDetector(bare_domains=False, phones=PhoneNumbers(regions=["US"], require_separators=True))


@cache
def _marks() -> re.Pattern[str]:
    kinds = (("postcode", _POSTCODES), ("tax", _TAXES))
    groups = (f"(?P<{kind}_{country}>{pattern})" for kind, table in kinds for country, pattern in table.items())
    return re.compile(rf"[ (](?=[A-Z](?:[A-Z\d]|[a-zé]{{4}}))(?:{'|'.join(groups)})")
