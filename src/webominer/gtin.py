"""Global Trade Item Numbers: the numbers under EAN, UPC and ISBN bar codes."""

import re

_DIGITAL_LINK = re.compile(r"https?://[^?#]*/(?:01|gtin)/([0-9]{8,14})(?:[/?#].*)?")
_SPACING = re.compile(r"[\s\u200e\u200f‐‑-]")
_ISBN_10 = re.compile(r"[0-9]{9}[0-9Xx]")
_IN_ONE_SHOP = ("02", "002", "004", "0000000", "0000002")
"""Of 14 digits. The last two are numbers of eight digits that start with 0 or 2."""


def check_digit(digits: str) -> str:
    """The digit that completes a GTIN."""
    return str(-sum(int(digit) * (1 if place % 2 else 3) for place, digit in enumerate(reversed(digits))) % 10)


def read_gtin(text: str, *, is_isbn: bool = False) -> str | None:
    """The 8, 12, 13 or 14 digits of a GTIN or of a GS1 Digital Link. None if the check digit is wrong.

    With `is_isbn`, an ISBN-10 gives its ISBN-13. One in 11 other numbers of 10 digits would pass for one.
    """
    link = _DIGITAL_LINK.fullmatch(text)
    digits = link[1] if link else _SPACING.sub("", text)
    if is_isbn and _ISBN_10.fullmatch(digits) and digits.strip("0"):
        total = sum(place * (10 if digit in "Xx" else int(digit)) for place, digit in enumerate(digits, 1))
        return None if total % 11 else f"978{digits[:9]}{check_digit(f'978{digits[:9]}')}"
    is_number = len(digits) in (8, 12, 13, 14) and digits.isascii() and digits.isdecimal() and int(digits)
    return digits if is_number and digits[-1] == check_digit(digits[:-1]) else None


def gtin_key(text: str) -> str | None:
    """14 digits, equal for one product in every shop, also where a spreadsheet has dropped the leading zeros.

    None for a wrong number, for a filler such as 1111111111116, and for one that a shop gives out by itself.
    """
    digits = _SPACING.sub("", text)
    found = read_gtin(digits.zfill(14) if len(digits) >= 8 and digits.isdecimal() else text)
    key = (found or "").zfill(14)
    return key if len(set(key[:-1].lstrip("0"))) > 1 and not key.startswith(_IN_ONE_SHOP) else None
