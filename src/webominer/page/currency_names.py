"""The currencies that a code, a sign or a name may mean."""

from collections import defaultdict
from functools import cache

from babel.core import get_global

from webominer.page.sign_search import listed_sign
from webominer.page.signs import SIGNS

_LANGUAGES = (
    "en de fr es it pt nl sv da nb fi et lv lt pl cs sk sl hr hu ro bg el ru uk tr ar he fa hi bn th vi id ms ja ko zh"
)
_OTHER_CODES = {"RUR": "RUB", "RMB": "CNY", "TL": "TRY"}
_NO_MONEY = frozenset(("XXX", "XTS"))


def currency_code(text: str) -> str | None:
    """The ISO 4217 code that the text is, in any case."""
    code = text.strip().upper()
    if SIGNS.get(code) == (code,) or code == "IRT":
        return code
    return _OTHER_CODES.get(code) or (code if len(code) == 3 and code in _iso_codes() else None)


def currencies_named(text: str) -> tuple[str, ...]:
    """Each ISO 4217 code that "usd", "kr", "zł" or "Schweizer Franken" may mean, the commonest first."""
    text = " ".join(text.split())
    if code := currency_code(text):
        return (code,)
    sign = listed_sign(text) or (text.lower() if text.lower() in SIGNS else None)
    return SIGNS[sign] if sign else _names().get(text.casefold(), ()) if len(text) > 2 else ()


@cache
def _iso_codes() -> frozenset[str]:
    return frozenset(get_global("all_currencies")) - _NO_MONEY


@cache
def _names() -> dict[str, tuple[str, ...]]:
    """The names of today's currencies. Reading them takes most of a second, so a code or a sign never does."""
    from babel import Locale

    current = {code for codes in SIGNS.values() for code in codes}
    names: dict[str, set[str]] = defaultdict(set)
    for locale in map(Locale, _LANGUAGES.split()):
        for code in current & locale.currencies.keys():
            for name in (locale.currencies[code], *locale._data["currency_names_plural"].get(code, {}).values()):
                names[name.casefold()].add(code)
    return {name: tuple(sorted(codes)) for name, codes in names.items()}
