"""Which currency a price is in: from its sign, then the page's data, address and language, then the shop's place."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from urllib.parse import urlsplit

from webominer.page.content import Content
from webominer.page.embedded import EmbeddedData
from webominer.page.shop_country import shop_country
from webominer.page.signs import SIGNS

__all__ = ["Currencies"]

_SOLD_AS_GENERIC = frozenset(("ai", "am", "cc", "co", "fm", "gg", "io", "la", "ly", "me", "nu", "sh", "to", "tv", "ws"))
_SPOKEN_WIDELY = frozenset(("en", "es", "fr", "pt", "ar"))
_LOCALE_IN_PATH = re.compile(r"/(?:[a-z]{2}[-_]([a-z]{2})|([a-z]{2})(?:/[a-z]{2})?)(?:/|$)")
_LANGUAGES_LIKE_COUNTRIES = frozenset(("ar", "sv", "et", "sl", "ms", "be", "bn", "ne", "my"))
_EXPORTERS = frozenset(("hk", "mo", "tw"))
"""Their shops that write English mostly sell abroad, in US dollars."""
_WITH_GST = re.compile(r"\b(?:inc|ex)\w*\.? (?:of )?GST|GST (?:incl|excl)", re.IGNORECASE)
_ALL_PRICES_IN = r"[Pp]ri[cx][^\x1f.]{{0,40}} [ie]n {0}\b"
_NAMED_ALONE = r"\x1f{0}(?:\x1f| ?\(?\$)|[ (]in {0}\b|\({0}\)"
_TAGGED_LOCALE = re.compile(r"(?!en_US|en_GB|es_ES|es_LA|ar_AR)[a-z]{2}_([A-Z]{2})")
"""Without those that plug-ins write wherever the shop is."""
_KANA = re.compile("[\u3041-\u30fa]")
_HAN = re.compile("[\u4e00-\u9fff]")
# Where nothing points elsewhere, these signs are as good as certain.
_USUALLY = frozenset(("GBP", "RUB", "RON", "CHF", "CAD"))


class Currencies:
    """Settles each sign once a page. `signs` are those of all the page's amounts."""

    def __init__(self, content: Content, data: EmbeddedData, signs: Iterable[str | None] = ()) -> None:
        self.content, self._data = content, data
        self._signs = Counter(sign for sign in signs if sign in SIGNS)
        self._settled: dict[str | None, str | None] = {}
        self._guessed: set[str | None] = set()

    def of(self, sign: str | None) -> str | None:
        """The ISO 4217 code for a key of `SIGNS`, or for a price with no sign. None where the page gives no hint."""
        if sign not in self._settled:
            self._settled[sign] = self._of_sign(sign) if sign and sign in SIGNS else self._of_bare_number()
        return self._settled[sign]

    def is_guess(self, sign: str | None) -> bool:
        """Whether `of` only gives the commonest meaning of a sign that several currencies share."""
        return self.of(sign) is not None and sign in self._guessed

    def _of_sign(self, sign: str) -> str | None:
        codes, language = SIGNS[sign], self.content.language or ""
        if len(codes) == 1:
            return codes[0]
        if found := next((code for code in self._evidence(codes) if code in codes), None):
            return found
        if codes[0] != "USD":
            return codes[0] if codes[0] in _USUALLY else None
        self._guessed.add(sign)
        is_placed = (language or self.content.url) and not language.startswith("es")
        # The United States have no such tax, and the word does not tell which country has.
        text = self.content.all_text
        return "USD" if is_placed and not ("GST" in text and _WITH_GST.search(text)) else None

    def _of_bare_number(self) -> str | None:
        sign, uses = next(iter(self._signs.most_common(1)), (None, 0))
        is_usual = uses >= 3 or (uses and len(SIGNS[sign or ""]) == 1 and not self._data.stated_currencies)
        if not is_usual and (found := next(self._evidence(()), None)):
            return found
        if uses and self.is_guess(sign):
            self._guessed.add(None)
        return self.of(sign) if uses else None

    def _evidence(self, codes: tuple[str, ...]) -> Iterator[str]:
        """Currencies that the page points to, the strongest evidence first."""
        spelled: Counter[str] = Counter()
        for sign, uses in self._signs.items():
            if sign and len(SIGNS[sign]) == 1 and SIGNS[sign][0] in codes:
                spelled[SIGNS[sign][0]] += uses
        # A few amounts with a code may be a conversion or a foreign seller's.
        if 2 * spelled.total() >= self._signs.total():
            yield from _leading(spelled, codes)
        yield from _leading(self._data.stated_currencies, codes)
        yield from _leading(self._data.scripted_currencies, codes)
        text = self.content.all_text
        named = [code for code in codes if code in text]
        yield from _only(code for code in named if re.search(_ALL_PRICES_IN.format(code), text))
        for country in self._countries():
            yield from _currencies_of(country)
        yield from _only(code for code in named if re.search(_NAMED_ALONE.format(code), text))
        country = shop_country(self.content, self._data) or ""
        if country not in _EXPORTERS or _HAN.search(text):
            yield from _currencies_of(country)
        if "CNY" in codes:
            kana, han = len(_KANA.findall(text, 0, 20_000)), len(_HAN.findall(text, 0, 20_000))
            yield "JPY" if 10 * kana > han else "CNY" if han else ""
        if codes:
            yield from _leading(spelled, codes)

    def _countries(self) -> Iterator[str]:
        language, *subtags = (self.content.language or "").lower().split("-")
        region = next((subtag for subtag in subtags if len(subtag) == 2), "")
        labels, path = self._address
        if len(labels[-1]) == 2 and (
            labels[-1] not in _SOLD_AS_GENERIC or labels[-2:-1] == ["com"] or language == "es"
        ):
            yield labels[-1]
        if found := _LOCALE_IN_PATH.match(path):
            is_country = found[2] not in _LANGUAGES_LIKE_COUNTRIES or found[2] != language
            yield found[1] or (found[2] if is_country else "")
        # Templates say en-US wherever the shop is.
        if region != "us":
            yield region
        if found := _TAGGED_LOCALE.fullmatch(self._data.meta.get("og:locale", "")):
            yield found[1].lower()
        if len(labels) > 2 and len(labels[0]) == 2 and labels[0] != language:
            yield labels[0]
        if language and language not in _SPOKEN_WIDELY:
            yield "tw" if "hant" in subtags else _home_of(language)

    @cached_property
    def _address(self) -> tuple[list[str], str]:
        try:
            parts = urlsplit(self.content.url or "")
            return (parts.hostname or "").split("."), parts.path.lower()
        except ValueError:
            return [""], ""


def _only(codes: Iterable[str]) -> list[str]:
    found = list(codes)
    return found if len(found) == 1 else []


def _leading(votes: Counter[str], codes: tuple[str, ...]) -> list[str]:
    """The currency with most of the votes. A currency picker names many, once each."""
    ranked = [(code, count) for code, count in votes.most_common() if code in codes or not codes]
    return [code for code, count in ranked[:1] if 2 * count > sum(count for _, count in ranked)]


@cache
def _currencies_of(country: str) -> list[str]:
    if not country:
        return []
    from babel.numbers import get_territory_currencies

    return ["EUR"] if country == "eu" else get_territory_currencies("GB" if country == "uk" else country.upper())


def _home_of(language: str) -> str:
    from babel.core import get_global

    return str(get_global("likely_subtags").get(language, "")).rpartition("_")[2]
