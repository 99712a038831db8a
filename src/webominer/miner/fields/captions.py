"""Values under a caption, such as "SKU: LX-204", "Brand: Halden" and "Sold by Quill"."""

import re
from collections.abc import Sequence
from functools import lru_cache

from webominer.miner.words import meanings
from webominer.page.objects import ContentObject, TextObject

MARKS = " :：#№\u200e\u200f"
CODE_KINDS = ("gtin", "mpn", "sku")

_CODE = re.compile(r"(?![a-z]+ |[A-Z][a-z]+ )[^\W_][\w./+-]{1,39}(?: [A-Z0-9][A-Z0-9./-]*){0,4}")
_WITH_A_MARK = re.compile(r"(?=[^:：#№]*+.)([^\d:：#№]{2,36}?(?:-?1[03])?) ?[:：#№][ :#]*(.+)")
_BEFORE_A_NUMBER = re.compile(r"(?=\D*+\d)(\D{2,36}[ .])([^\s\d]*+\d.*)")
# A rating, a place in a row of products, a date and a measure.
_NO_CODE = re.compile(
    r"\d(?:[.,]\d\d?)?(?:/\d\d?)?|\d\d?/\d{1,3}|\d\d?[./]\d\d?[./]\d{2,4}|[\d.]+ ?(?:[cm]m|kg|ml)|\d\d? \w"
)
_KINDS = frozenset((*CODE_KINDS, "brand", "seller"))
_LONGEST_CAPTION = 36


def captioned(objects: Sequence[ContentObject], at: int, text: str) -> tuple[str | None, str]:
    """What the caption in or just before the text announces, and the value. A caption alone has no value."""
    kind, value = split_caption(text)
    if kind is None and at:
        before = objects[at - 1]
        if at > 1 and (type(before) is not TextObject or len(before.text) == 1):
            before = objects[at - 2]
        if type(before) is TextObject and len(before.text) <= _LONGEST_CAPTION:
            kind, rest = split_caption(before.text)
            # "Brands" and "Sellers" are also the names of links and headings.
            is_plain = kind in CODE_KINDS or ":" in before.text or before.parent.link in (None, objects[at].parent.link)
            kind = kind if is_plain and not rest else None
    return kind, value


@lru_cache(maxsize=20_000)
def split_caption(text: str) -> tuple[str | None, str]:
    found = _WITH_A_MARK.fullmatch(text)
    if found and (kind := _kind(found[1]) or _numbered_kind(found[1])):
        return kind, found[2].strip(MARKS)
    found = _BEFORE_A_NUMBER.fullmatch(text)
    if found and is_code(found[2]) and (kind := _kind(found[1]) or _numbered_kind(found[1])) in CODE_KINDS:
        return kind, found[2].strip(MARKS)
    if len(text) > 2 * _LONGEST_CAPTION or not (kind := _kind(text)):
        return None, text.lstrip(MARKS)
    if kind != "seller":
        return (kind, "") if len(text) <= _LONGEST_CAPTION and not re.search(r"\d{3}", text) else (None, text)
    words = text.split()
    length = next((n for n in range(1, len(words)) if "seller" in meanings(" ".join(words[:n]))), len(words))
    # "Sold by" is a caption, and "Best seller" is none.
    is_caption = len(words) == 1 or "seller" not in meanings(words[length - 1])
    return (kind, " ".join(words[length:])) if is_caption else (None, text)


def is_code(text: str) -> bool:
    has_form = any(map(str.isdigit, text)) or (text.isupper() and "-" in text)
    return len(text) > 2 and has_form and bool(_CODE.fullmatch(text)) and not _NO_CODE.fullmatch(text)


def _numbered_kind(caption: str) -> str | None:
    """A word such as "Style" is a caption only before a number."""
    return _kind(f"{caption} 1") if len(caption) < 9 else None


def _kind(caption: str) -> str | None:
    meant = meanings(caption)
    if meant.isdisjoint(_KINDS):
        return None
    # Longer ones, such as "Manufacturer warranty", are about something else.
    is_brand = meant == {"brand"} and " " not in caption.lower().removesuffix(" name").strip(MARKS)
    return next((kind for kind in (*CODE_KINDS, "seller") if kind in meant), "brand" if is_brand else None)
