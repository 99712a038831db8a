"""Sums of money in a page's text, joined where the markup splits them."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import accumulate

from webominer import limits
from webominer.page import objects as flag
from webominer.page.content import Content, read_content
from webominer.page.dom import too_many_parts
from webominer.page.numbers import NUMBER, ambiguous_mark, decimal_mark, value_of
from webominer.page.objects import Separator, TextObject
from webominer.page.sign_search import BREAK, PRODUCT_WORDS, SIGN_AFTER, SIGN_BEFORE, UNITS, is_weak, listed_sign
from webominer.page.signs import SIGNS, THREE_DECIMALS

_MORE_THOUSANDS = re.compile(f"{BREAK}?[.,]?{BREAK}[.,]?(\\d{{3}}(?:[.,]\\d\\d)?)(?!\\d)")
_MARKED_CENTS = re.compile(f"(?: ?{BREAK}[.,'’] ?{BREAK}?| ?[.,]{BREAK}| [.,] )(\\d{{1,3}})(?![\\d%])")
_SPELLED_OUT = re.compile(f"\\d(?:{BREAK}(?:[.,]{BREAK})?\\d(?={BREAK})){{1,11}}")
_BARE_CENTS = re.compile(f"{BREAK}(\\d\\d)(?![\\d%]|[.,]\\d)")
_CENTS_AFTER_SIGN = re.compile(
    f"{BREAK}?[ ,.]?(\\d\\d)(?!{BREAK}\\d{{3}}{BREAK})(?= ?(?:{BREAK}|\\*|ttc|ht\\b|/)|(?<=\\d€\\d\\d) [^\\W\\d])"
)
_NO_CENTS = re.compile(f"{BREAK}?[.,:]{BREAK}? ?[-–—]{{1,2}}(?! ?\\d)")
_RANGE_DASH = re.compile(f"[ {BREAK}]?(?:[-–—~～〜]|to|bis|à|tot|до|até|hasta)[ {BREAK}]?")
_MINOR = re.compile(f"\\d\\d?(?:\\.\\d)?{BREAK}?(?:¢|p(?={BREAK}| ?/| per | each))")
_BARE_HIGH_END = re.compile(f" ?[-–~] ?(\\d[\\d.,]{{0,12}}){BREAK}")
_MULTIPLE = re.compile(r" ?(万|萬|만|lakhs?\b|crores?\b|(?:million|billion|trillion|mio|mln|bn)\b)|[kmb]\b")
_MULTIPLES = {"万": 10**4, "萬": 10**4, "만": 10**4, "lakh": 10**5, "crore": 10**7}
_PRICE_CLASS = re.compile(r"pri[cjsx]|pre[iczç]|cena|fiyat|harga|amount|\bamt\b|money|currency|cost")
_CENTS_CLASS = re.compile(r"cent(?!er)|decimal|fraction|penn|sup", re.IGNORECASE)
_GOES_ON = re.compile(f"{_RANGE_DASH.pattern}|[ {BREAK}]?(?:[\\d万p¢]|[.,:'’][ {BREAK}]{{0,2}}[-–—\\d{BREAK}])")
_PIECES = re.compile(f"\\d(?:[\\d .,{BREAK}]{{0,14}}\\d)?")
_CONTEXT = 120


@dataclass(slots=True, eq=False)
class Amount:
    value: Decimal
    sign: str | None
    """A key of `SIGNS`; None for a number that only looks like a price or stands where one does."""
    start: int
    end: int
    """It takes up `content.objects[start:end]`, or a part of their text."""
    before: str
    after: str
    """The rest of the first and of the last text, up to any other amount."""
    digits: str
    range_end: int = 0
    """-1 for the low end of a range, 1 for the high end."""
    is_marked: bool = True
    """Whether it has a sign, or ends in a dash as only money does: 499,-"""


def find_amounts(content: Content) -> list[Amount]:
    return _Scanner(content).scan()


def parse_amount(text: str) -> Decimal | None:
    """The value of a text that is known to be a price: its first amount with a sign, else its first number."""
    escaped = text.replace("&", "&amp;").replace("<", "&lt;")
    signed = [amount for amount in find_amounts(read_content(f"<p class=price>{escaped}")) if amount.sign]
    if signed:
        return signed[0].value
    found = NUMBER.search(" ".join(text.split()))
    return value_of(found[0]) if found else None


@lru_cache(maxsize=10_000)
def _names_a_price(classes: str) -> bool:
    return _PRICE_CLASS.search(classes.replace("İ", "i").replace("ı", "i").lower()) is not None


class _Scanner:
    """Works on the text of the whole page at once, with a break between content objects."""

    def __init__(self, content: Content) -> None:
        self.objects, self._around = content.objects, content.around
        self.written = content.all_text
        self.text = self.written.replace("İ", "i").lower()
        self.reversed = self.text[::-1]
        self.offsets = list(
            accumulate([len(leaf.text) + 1 if type(leaf) is TextObject else 1 for leaf in self.objects], initial=1)
        )
        room = limits.PAGE_PARTS - len(content.separators) - limits.PARTS_OF_A_TEXT * len(content.objects)
        self.most = room // limits.PARTS_OF_AN_AMOUNT
        self.has_pounds, self.language = "£" in self.text, (content.language or "").partition("-")[0]
        self.amounts: list[Amount] = []
        self.consumed = 0

    def scan(self) -> list[Amount]:
        text, backwards, size = self.text, self.reversed, len(self.text)
        for number in NUMBER.finditer(text):
            start, end = number.span()
            if start < self.consumed or end - start > 24:
                continue
            prefix = SIGN_BEFORE.match(backwards, size - start)
            if prefix or SIGN_AFTER.match(text, end) or (end - start > 3 and text[end - 3] in ".,"):
                self._read(start, end, prefix)
            elif text[end] in "\x1f.,:-–万*p¢" or text[end : end + 2] == " .":
                # With no sign beside it, a number needs pieces that follow it, or the place of a price.
                is_apart = text[end] == BREAK and (end - start > 3 or self.offsets[self._leaf(start)] >= start - 1)
                if _GOES_ON.match(text, end) or ((is_apart or text[end] == "*") and self._in_price_element(start)):
                    self._read(start, end, None)
        self._drop_measures()
        self._settle_marks()
        return self.amounts

    def _read(self, start: int, number_end: int, prefix: re.Match[str] | None) -> None:
        text, size = self.text, len(self.text)
        sign, first = None, start
        if prefix and size - prefix.end() >= self.consumed:
            sign = self._sign(size - prefix.end(), size - prefix.start(2), start, number_end, bool(prefix[1]))
            first = size - prefix.end() if sign else start
        if not sign and text[start - 1].isascii() and text[start - 1].isalpha() and text[start - 1] != "x":
            return
        digits, end, has_cents = self._digits(start, number_end, bool(sign))
        if sign and text[start - 1] == "." and not sign[-1].isalpha() and sign[-1] != "." and len(digits) == 2:
            digits = f"0.{digits}"
        if not sign and (minor := _MINOR.match(text, start)) and (major := self._major_sign(minor)):
            self._add(Decimal(text[start : minor.end() - 1].rstrip(BREAK)) / 100, major, digits, start, minor.end())
            return
        multiple = _MULTIPLE.match(text, end) if text[end] != BREAK else None
        factor = _MULTIPLES.get((multiple[1] or "").rstrip("s"), 0) if multiple else 1
        end = multiple.end() if multiple and factor else end
        suffix = SIGN_AFTER.match(text, end)
        later = suffix and self._sign(suffix.start(2), suffix.end(), start, end, bool(suffix[1]))
        if suffix and later:
            is_captioned_apart = suffix[1] and text[start - 1] != BREAK
            cents = None if has_cents or sign or is_captioned_apart else _CENTS_AFTER_SIGN.match(text, suffix.end())
            is_said_again = cents and cents[1] == digits and SIGN_AFTER.match(text, cents.end())
            if cents and not is_said_again and self._are_cents(start, cents.start(1)):
                sign, digits, end = later, f"{re.sub(r'[^0-9]', '', digits)}.{cents[1]}", cents.end()
            elif (not sign and not self._begins_another(suffix)) or (
                sign and len(later) == 3 and later in SIGNS[sign] and not self._begins_another(suffix)
            ):
                sign, end = later, suffix.end()
        if not factor or not (sign or self._is_bare_price(start, end, digits, has_cents)):
            return
        three_decimals = bool(sign) and THREE_DECIMALS.issuperset(SIGNS[sign or ""])
        if (value := value_of(digits, three_decimals or factor > 1)) is not None:
            self._add(value if factor == 1 else (value * factor).quantize(1), sign, digits, first, end)

    def _major_sign(self, minor: re.Match[str]) -> str | None:
        """The sign of 85p or 99¢."""
        if minor[0][-1] == "¢":
            return "$"
        return "£" if self.has_pounds and self.text[minor.start() - 1] in f"({BREAK} " else None

    def _digits(self, start: int, end: int, signed: bool) -> tuple[str, int, bool]:
        """The number with the pieces that follow in other elements; where it ends; whether its cents are given."""
        text = self.text
        digits = text[start:end]
        if end - start == 1 and (spelled := _SPELLED_OUT.match(text, start)) and self._is_one_sum(spelled, signed):
            digits = spelled[0].replace(BREAK, "")
            return digits, spelled.end(), bool(decimal_mark(digits))
        if not decimal_mark(digits) and text[end] in "\x1f.,: ":
            stands_apart = signed or text[start - 1] == BREAK
            if stands_apart and len(digits) <= 3:
                digits, end = self._with_thousands(start, end, signed)
            if dash := _NO_CENTS.match(text, end):
                return digits, dash.end(), True
            cents = None if decimal_mark(digits) else _MARKED_CENTS.match(text, end) or _BARE_CENTS.match(text, end)
            if cents and (stands_apart or cents.re is _MARKED_CENTS) and self._are_cents(start, cents.start(1), cents):
                return f"{re.sub(r'[^0-9]', '', digits)}.{cents[1]}", cents.end(), True
        return digits, end, bool(decimal_mark(digits)) and digits[-2].isdecimal()

    def _is_one_sum(self, spelled: re.Match[str], signed: bool) -> bool:
        """Whether characters in elements of their own are a price, and not a row of sizes."""
        first, last = self._leaf(spelled.start()), self._leaf(spelled.end() - 1)
        around = self._around(first, last)
        is_all_of_it = around.end - around.start <= last - first + 3 and self.objects[first].parent.tag == "span"
        return is_all_of_it and (signed or self._ends_in_sign(spelled.end()))

    def _with_thousands(self, start: int, end: int, signed: bool) -> tuple[str, int]:
        """Groups of three digits in elements of their own. With no mark and no sign, they are another number."""
        text, digits = self.text, self.text[start:end]
        while not decimal_mark(digits) and len(digits) < 12 and (more := _MORE_THOUSANDS.match(text, end)):
            mark, group = more[0].replace(BREAK, "")[0], more.start(1)
            if mark in ".,":
                is_part = self._holds_only(start, group, 8)
            else:
                is_part = self._is_one_run(start, group) and (signed or self._ends_in_sign(more.end()))
            if not is_part:
                break
            digits, end = f"{digits}{mark if mark in '.,' else ' '}{more[1]}", more.end()
        return digits, end

    def _ends_in_sign(self, end: int) -> bool:
        more = _MORE_THOUSANDS.match(self.text, end)
        end = more.end() if more else end
        return bool(SIGN_AFTER.match(self.text, end) or _NO_CENTS.match(self.text, end))

    def _is_one_run(self, one: int, other: int) -> bool:
        """Two prices of three digits may stand side by side, but they then look different."""
        first, second = (self.objects[self._leaf(at)].parent for at in (one, other))
        is_alike = (first.tag, first.classes) == (second.tag, second.classes) or first is second.parent
        is_close = self._holds_only(one, other, 5) and self._inline(one, other) and self._shown_alike(one, other)
        return is_close and (is_alike or not self.text[one : one + 3].isdecimal())

    def _shown_alike(self, one: int, other: int) -> bool:
        differing = self.objects[self._leaf(one)].flags ^ self.objects[self._leaf(other)].flags
        return not differing & (flag.STRUCK | flag.HIDDEN | flag.SCREEN_READER)

    def _sign(self, start: int, end: int, number_start: int, number_end: int, is_apart: bool) -> str | None:
        sign = listed_sign(self.written[start:end])
        if sign is None or (self.language == "uk" and sign in ("р", "р.")):  # It stands for "year" there.
            return None
        text = self.text
        if is_apart:
            leaf = self._leaf(start)
            is_alone = self.offsets[leaf + 1] - self.offsets[leaf] <= end - start + 2
            if not self._holds_only(start, number_start, 8 if is_alone else 4):
                return None
            if start < number_start and text[start - 2 : start].strip()[-1:].isdecimal() and text[start - 1] != BREAK:
                return None
            # The last digits of a title are no price.
            leaf = self._leaf(number_start)
            if start > number_start and number_start - self.offsets[leaf] > 20:
                return None
        is_code = end == number_start and self.written[start:end].isupper() and not sign.isupper()
        if is_code and text[number_start:number_end].isdecimal() and not self._in_price_element(number_start):
            return None
        if sign in PRODUCT_WORDS and not (self._in_price_element(number_start, 2) and start > number_start):
            return None
        if is_weak(sign):
            first, last = min(start, number_start), max(end, number_end)
            rest = first - self.offsets[self._leaf(first)] + self.offsets[self._leaf(last - 1) + 1] - last
            is_plain = text[number_start:number_end].isdecimal()
            is_one_letter = len(sign.rstrip(".")) == 1
            looks_like_money = (rest <= 1 and not is_plain) if is_one_letter else (rest <= 1 or not is_plain)
            if rest > 40 or not (
                looks_like_money or self._in_price_element(number_start) or self._is_usual(sign, start)
            ):
                return None
        return sign

    def _is_usual(self, sign: str, start: int) -> bool:
        """Capitals, as in RS 175, are a model's name unless the page's other prices have that sign."""
        is_capitals = sign.isascii() and self.written[start : start + len(sign)].isupper()
        return not is_capitals or any(last.sign == sign for last in self.amounts[-3:])

    def _begins_another(self, suffix: re.Match[str]) -> bool:
        """Whether a sign between two numbers belongs to the second."""
        text, after = self.text, suffix.end()
        number = NUMBER.match(text, after + (text[after] in f" {BREAK}"))
        if number is None:
            return False
        if text[after] == BREAK:
            if not suffix[1]:
                return False
            sign = self._leaf(after - 1)
            if any(map(str.isalpha, text[max(self.offsets[sign - 1], suffix.start() - 30) : suffix.start()])):
                return True
            return self._around(sign, sign + 1).depth > self._around(sign - 1, sign).depth
        if suffix[1] or (text[after] != " " and suffix.start(2) > suffix.start()):
            return True
        return not SIGN_AFTER.match(text, number.end()) and text[number.end()] not in "%x" and len(number[0]) > 2

    def _are_cents(self, whole: int, cents: int, found: re.Match[str] | None = None) -> bool:
        first, last = self._leaf(whole), self._leaf(cents)
        if first == last:
            return self.offsets[first + 1] - self.offsets[first] < 30
        leaf = self.objects[last]
        if not self._shown_alike(whole, cents):
            return False
        if leaf.flags & flag.SUPERSCRIPT or (found and found.re is _MARKED_CENTS):
            return self._holds_only(whole, cents, 12)
        if _CENTS_CLASS.search(leaf.parent.classes):
            return True
        if any(icon.start == icon.end and icon.tag in ("i", "svg") for icon in leaf.parent.children):
            return False  # It has a drawn sign of its own.
        is_alone = self.text[cents + 2] == BREAK or SIGN_AFTER.match(self.text, cents + 2)
        around = self._around(first, last)
        # The sign, the whole part and the cents, with at most a short word on each side.
        is_boxed = around.start < first <= around.start + 2 and around.end <= last + 2 and self.text[whole - 1] == BREAK
        if is_alone and is_boxed and SIGN_BEFORE.match(self.reversed, len(self.text) - whole):
            is_another_price = _names_a_price(leaf.parent.classes) and self.text[cents] != "0"
            return around.end - around.start == 3 or not is_another_price
        return bool(is_alone) and self._holds_only(whole, cents, 5) and self._inline(whole, cents)

    def _inline(self, one: int, other: int) -> bool:
        first, last = self._leaf(one), self._leaf(other)
        around = self._around(first, last)
        near = max(self.objects[first].parent.depth, self.objects[last].parent.depth) - around.depth <= 2
        is_same_run = self.objects[first].parent is self.objects[last].parent
        is_inline = is_same_run or around.tag in ("span", "b", "strong") or self._in_price_element(other)
        return near and (is_inline or self._holds_only_a_sum(around))

    def _holds_only_a_sum(self, element: Separator) -> bool:
        """Digits, and then a sign or a unit such as "/st". In French the cents may follow the sign."""
        end = self.offsets[element.end] - 1
        digits = _PIECES.match(self.text, self.offsets[element.start], end)
        if digits is None:
            return False
        sign = SIGN_AFTER.match(self.text, digits.end(), end)
        rest = self.text[(sign or digits).end() : end].strip(f"{BREAK} ")
        if sign is None:
            return rest[:1] == "/" and rest[1:].isalpha()
        return rest[:1] in ("", "/", "*") or (self.language == "fr" and len(rest) == 2 and rest.isdecimal())

    def _is_bare_price(self, start: int, end: int, digits: str, has_cents: bool) -> bool:
        text = self.text
        if (dash := _RANGE_DASH.match(text, end)) and (high := NUMBER.match(text, dash.end())):
            sign = SIGN_AFTER.match(text, high.end())
            return bool(sign and not is_weak(sign[2]))
        before, after = start - self.offsets[self._leaf(start)], self.offsets[self._leaf(end - 1) + 1] - end - 1
        if before > 30 or after > 20 or text[end : end + 2].lstrip(f" {BREAK}").startswith(("%", "x", "×")):
            return False
        if has_cents:
            return before + after <= 1 or text[end - 1] in "-–—" or self._in_price_element(start)
        is_alone = before + after <= 1 or (len(digits) > 3 and text[start - 1] in f" {BREAK}" and after <= 1)
        return is_alone and text[start - 1] not in "(-" and self._in_price_element(start, 2)

    def _add(self, value: Decimal, sign: str | None, digits: str, start: int, end: int) -> None:
        first, last = self._leaf(start), self._leaf(end - 1)
        before = self.written[max(self.offsets[first], self.consumed, start - _CONTEXT) : start].strip()
        after = self.written[end : min(self.offsets[last + 1] - 1, end + _CONTEXT)].strip()
        amount = Amount(value, sign, first, last + 1, before, after, digits)
        amount.is_marked = bool(sign) or self.text[end - 1] in "-–—"
        if self.amounts:
            previous = self.amounts[-1]
            if previous.end - 1 == first:
                previous.after = self.written[self.consumed : min(start, self.consumed + _CONTEXT)].strip()
            if previous.value < value and _RANGE_DASH.fullmatch(self.text, self.consumed, start):
                previous.range_end, amount.range_end = -1, 1
                previous.sign, amount.sign = previous.sign or sign, sign or previous.sign
                previous.is_marked = amount.is_marked = previous.is_marked or amount.is_marked
        if (high := _BARE_HIGH_END.match(self.text, end)) and (value_of(high[1]) or 0) > value:
            amount.range_end = amount.range_end or -1
        self.amounts.append(amount)
        if len(self.amounts) > self.most:
            raise too_many_parts()
        self.consumed = end

    def _drop_measures(self) -> None:
        """Beside prices in another currency, "45,000 KM" is a distance."""
        signs = Counter([amount.sign for amount in self.amounts if amount.sign])
        if 0 < (doubtful := sum(signs[sign] for sign in UNITS)) <= 3 * (signs.total() - doubtful):
            self.amounts = [
                each
                for each in self.amounts
                if each.sign not in UNITS or self._in_price_element(self.offsets[each.start], 2)
            ]

    def _settle_marks(self) -> None:
        """1.250 has three decimals on a page whose other prices mostly have that mark before their cents."""
        signed = [amount for amount in self.amounts if amount.sign]
        doubtful = Counter(ambiguous_mark(amount.digits) for amount in signed)
        if doubtful.keys() <= {None}:
            return
        marks = Counter(decimal_mark(a.digits) for a in signed if a.end - a.start == 1 and a.digits in self._own(a))
        for amount in signed:
            mark = ambiguous_mark(amount.digits)
            if mark and marks[mark] > doubtful[mark] + 4 * marks["," if mark == "." else "."] and marks[mark] > 2:
                amount.value = value_of(amount.digits, True) or amount.value

    def _own(self, amount: Amount) -> str:
        return self.text[self.offsets[amount.start] : min(self.offsets[amount.end], self.offsets[amount.start] + 200)]

    def _leaf(self, position: int) -> int:
        return bisect_right(self.offsets, position) - 1

    def _holds_only(self, one: int, other: int, leaves: int) -> bool:
        """Whether the smallest element around both positions is small enough to be one price."""
        around = self._around(self._leaf(min(one, other)), self._leaf(max(one, other)))
        return around.end - around.start <= leaves or _names_a_price(around.classes)

    def _in_price_element(self, position: int, levels: int = 3) -> bool:
        separator = self.objects[self._leaf(position)].parent
        if separator.tag in ("s", "del") and separator.end - separator.start == 1:
            return True
        for _ in range(levels):
            element = separator.element
            if _names_a_price(separator.classes) or element.attr("itemprop") == "price":
                return True
            if "rice" in (element.attr("data-testid") or element.attr("data-test") or ""):
                return True
            separator = separator.parent
        return False
