"""How templates write amounts, times and addresses that came from shops."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime
from decimal import Decimal
from urllib.parse import quote, urlencode

from babel import Locale
from babel.numbers import format_currency, get_currency_precision

from webominer.demo.pictures import bundled
from webominer.output.text import STOCK_WORDS, counted

NOTHING = "–"
_ENGLISH = Locale("en")
_WEB_ADDRESS = re.compile(r"https?://[^\s/\\]", re.IGNORECASE)
_AFTER_A_CODE = re.compile(r"(?<=[A-Za-z])(?=\d)")
_WORD = re.compile(r"(\w+)")
_SPANS = (("year", 365 * 86400), ("month", 30 * 86400), ("day", 86400), ("hour", 3600), ("minute", 60))
_ACRONYMS = ("sku", "gtin", "mpn", "url", "vat")


def money(amount: Decimal | str | float | None, currency: str | None = None) -> str:
    """An amount with its sign, and every decimal that it has."""
    if amount is None:
        return NOTHING
    exact = Decimal(str(amount)).normalize()
    if currency:
        written = format_currency(exact, currency, locale=_ENGLISH, decimal_quantization=False)
        return _AFTER_A_CODE.sub("\N{NO-BREAK SPACE}", written)
    return f"{exact:,.{max(2, -int(exact.as_tuple().exponent))}f}"


def rounded_money(amount: Decimal | float | None, currency: str | None = None) -> str:
    """A computed amount, such as a mean."""
    digits = get_currency_precision(currency) if currency else 2
    return NOTHING if amount is None else money(round(Decimal(str(amount)), digits), currency)


def number(value: float | None) -> str:
    return NOTHING if value is None else f"{value:,}"


def percent(share: float | Decimal | None, signed: bool = False) -> str:
    if share is None:
        return NOTHING
    size = abs(float(share))
    sign = ("+" if share > 0 else "−") if signed and share else ""
    return f"{sign}{size:.{1 if 0 < size < 0.0995 or 0.995 <= size < 0.9995 else 0}%}"


def day(at: date | None) -> str:
    return NOTHING if at is None else f"{at.day} {at:%b %Y}"


def ago(at: datetime | None) -> str:
    if at is None:
        return "never"
    seconds = (datetime.now(UTC) - at.replace(tzinfo=at.tzinfo or UTC)).total_seconds()
    for unit, length in _SPANS:
        if count := int(abs(seconds) // length):
            return f"{counted(count, unit)} ago" if seconds > 0 else f"in {counted(count, unit)}"
    return "just now" if seconds >= 0 else "in a moment"


def stock(availability: str | None) -> str:
    return STOCK_WORDS.get(availability or "", "not stated").capitalize()


def words(name: str) -> str:
    return name.upper() if name in _ACRONYMS else name.replace("_", " ").capitalize()


def against(title: str | None, other: str | None) -> list[tuple[str, bool]]:
    """A title in pieces, each with whether it is a word that the other title lacks."""
    known = set(_WORD.findall((other or "").casefold()))
    pieces = _WORD.split(title or "")
    return [(piece, bool(position % 2) and piece.casefold() not in known) for position, piece in enumerate(pieces)]


def web_address(url: str | None) -> str | None:
    """The address if it is safe as a link: `javascript:` and its kin are not."""
    return url if url and _WEB_ADDRESS.match(url) else None


def picture_address(url: str | None) -> str | None:
    if url and web_address(url) and bundled(url):
        return f"/picture?{urlencode({'url': url})}"
    return web_address(url)


def shop_address(shop: str) -> str:
    # A shop's name may hold any character, so it is never part of a path.
    return f"/shop?name={quote(shop, safe='')}"


_FOR_TEMPLATES: list[Callable[..., object]] = [money, rounded_money, number, counted, percent, day, ago, stock, words]
_FOR_TEMPLATES += [against, web_address, picture_address, shop_address]
FILTERS = {function.__name__: function for function in _FOR_TEMPLATES}
