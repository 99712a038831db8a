"""A product's rating and its number of reviews, from words, labels for screen readers, attributes or stars."""

import re
from collections.abc import Iterator
from functools import lru_cache

from webominer.miner.blocks.hints import hints_of
from webominer.miner.fields.captions import captioned
from webominer.miner.fields.scope import Scope
from webominer.miner.fields.stars import drawn_score, named_score
from webominer.miner.words import meanings
from webominer.page.objects import ImageObject, Separator, TextObject
from webominer.tuples import Product

Found = tuple[float | None, int | None]

_OF = r"(?:/|out of|of|von|sur|de|su|van|av|af|z|na|из|з|din|από)"
_OUT_OF = re.compile(rf"(?<![\d.,])(\d{{1,3}}(?:[.,]\d+)?) ?(?:[^\W\d]{{3,9}} )?{_OF} ?(5|10|100)(?!\d|[.,][1-9])")
_OF_FIVE_FIRST = re.compile(r"5(?:つ星のうち|点満点中| üzerinden|점 만점에) ?(\d(?:[.,]\d+)?)")
_SMALL_NUMBER = re.compile(r"(?<![\d.,])([0-5](?:[.,]\d{1,2})?)(?![\d%]|[.,]\d)")
_ONLY_SCORE = re.compile(r"[(★ ]*([0-5](?:[.,]\d{1,2})?)[)★ ]*")
_COUNT = r"(?<![\d.,/])(\d{1,3}(?:[., ]\d{3}){1,3}|\d{1,9}(?:[.,]\d(?= ?[kK]\b))?)( ?[kK]\b)?"
_ONLY_COUNT = re.compile(rf"[(\[|]? ?{_COUNT}\+? ?[)\]]?")
_SCORE_AND_COUNT = re.compile(r"[★ ]*([0-5][.,]\d{1,2}) ?[|·]? ?(\(.{1,12}\))")
_COUNT_AND_WORDS = re.compile(rf"{_COUNT}\+?\)? ?([^\d.,;:|()]{{1,28}})")
_CAPTION_AND_COUNT = re.compile(r"\D{2,24}[:( ] ?(\d{1,9})[)건개件条]?")
_SCORE_ATTRIBUTE = re.compile(r"(?:[a-z]+-)*(?:rating|score|rate|stars|average)(?:-?value|-average)?|value")
_COUNT_ATTRIBUTE = re.compile(r"data-.*(?:(?:reviews?|ratings?)-?(?:count|total)|(?:of|num|total)-?reviews|raters)")
_COUNT_CLASS = re.compile(r"count|total|num|reviews|qty|votes", re.IGNORECASE)
_IDEOGRAPH = re.compile("[\u3400-\u9fff\uac00-\ud7af]")
_DIGITS = re.compile(r"\d+")
_DECIMAL = re.compile(r"[0-5][.,]\d")
_LARGEST_STARS = 15


def add_rating(product: Product, scope: Scope) -> list[Separator] | None:
    """Returns the elements that it was read from; None if there is no sign of a rating. Zero means none yet."""
    title = scope.title.start
    marked = [each for each in scope.elements if each.classes and "rating" in hints_of(each.classes)]
    marked = [each for each in marked if each.end - each.start <= _LARGEST_STARS and not each.start <= title < each.end]
    rating = count = None
    labels = _labels(scope)
    for text, start, end in (*_phrases(scope), *((text, box.start, box.end) for box, text in labels.items())):
        score, stated = _read_phrase(text)
        if rating is None and score is not None:
            rating, count = score, _count_beside(scope, start, end) if count is None else count
        count = count if stated is None else stated
    if marked and None in (rating, count):
        found = _from_marked_elements(scope, marked)
        rating, count = found[0] if rating is None else rating, found[1] if count is None else count
    if count and count > 99 and str(count) in _DIGITS.findall(f"{product.sku} {product.mpn} {product.url}"):
        count = None  # An item number beside the stars.
    product.rating = round(rating, 2) if rating and rating <= 5 and count != 0 else None
    product.review_count = product.review_count or count
    return [*marked, *labels] if marked or labels or rating is not None or count is not None else None


def _phrases(scope: Scope) -> Iterator[tuple[str, int, int]]:
    """Short texts and labels with a digit, each with its slice. A bare number comes with the words beside it."""
    objects, is_money = scope.layout.objects, scope.layout.is_money
    texts = [(at, leaf.text) for at in scope.span if type(leaf := objects[at]) is TextObject and at not in scope.title]
    for place, (at, text) in enumerate(texts):
        if len(text) < 90 and not is_money[at] and _DIGITS.search(text):
            if len(text) < 8:
                after = texts[place + 1][1] if place + 1 < len(texts) else ""
                before = "".join(other for _, other in texts[max(0, place - 2) : place] if len(other) < 14)
                if _DECIMAL.fullmatch(text) and (_SCORE_AND_COUNT.fullmatch(f"{text} {after}") or _is_a_count(after)):
                    text = f"{text} {after}" if after[0] == "(" else f"{text}/5"
                elif 0 < len(after) < 16 and not after[0].isdigit() and (after[0] == "/" or _is_about_reviews(after)):
                    text = f"{text} {after}"
                elif text.isdecimal() and place and _is_caption(texts[place - 1][1], before):
                    text = f"{texts[place - 1][1] if texts[place - 1][1] != '(' else before}: {text}"
            yield text, at, at + 1


def _labels(scope: Scope) -> dict[Separator, str]:
    """The labels for screen readers that speak of a rating."""
    name, labels = scope.phrase(scope.title.start)[:20] if scope.title else "", {}
    for box in scope.elements:
        label = box.element.attr("aria-label") or box.element.attr("title") or box.element.attr("alt")
        if label and len(label) < 120 and not (name and name in label):
            label = " ".join(label.split())
            if _is_about_reviews(label) or (_DIGITS.search(label) and _read_phrase(label) != (None, None)):
                labels[box] = label
    return labels


def _is_a_count(text: str) -> bool:
    return not meanings(text).isdisjoint(("reviews", "sold"))


def _is_about_reviews(text: str) -> bool:
    return not meanings(text).isdisjoint(("reviews", "stars"))


def _is_caption(last: str, both: str) -> bool:
    caption = both if last == "(" else last
    return len(caption) < 14 and not _DIGITS.search(caption) and "reviews" in meanings(caption)


@lru_cache(maxsize=10_000)
def _read_phrase(text: str) -> Found:
    if both := _SCORE_AND_COUNT.fullmatch(text):
        return _number(both[1]), _count(_ONLY_COUNT.fullmatch(both[2]))
    meant, count = meanings(text), None
    if "reviews" in meant:
        counts = _COUNT_AND_WORDS.finditer(_OUT_OF.sub(" ", text))
        count = next((_count(found) for found in counts if "reviews" in meanings(found[3])), None)
        if count is None and (found := _CAPTION_AND_COUNT.fullmatch(text)):
            # "Rating: 4" is a score.
            is_a_count = int(found[1]) > 5 or "(" in text or ("stars" not in meant and _IDEOGRAPH.match(text))
            count = int(found[1]) if is_a_count else None
    return _stated_score(text, meant), count


def _stated_score(text: str, meant: frozenset[str]) -> float | None:
    if found := _OF_FIVE_FIRST.search(text):
        return _number(found[1])
    is_rating = "stars" in meant or "reviews" in meant
    if (found := _OUT_OF.search(text)) and (is_rating or (found[2] == "5" and len(found[0]) + 10 >= len(text))):
        return _number(found[1]) * 5 / int(found[2]) if _number(found[1]) <= int(found[2]) else None
    found = _SMALL_NUMBER.search(text) if is_rating else None
    return _number(found[1]) if found and ("stars" in meant or not found[1].isdigit()) else None


def _count_beside(scope: Scope, start: int, end: int) -> int | None:
    """A number in brackets soon after the stars, or a bare one that shares a small box with them."""
    layout = scope.layout
    for at in (*range(end, min(end + 6, scope.span.stop)), max(start - 1, scope.span.start)):
        leaf = layout.objects[at]
        if type(leaf) is TextObject and not layout.is_money[at] and (found := _ONLY_COUNT.fullmatch(leaf.text)):
            box = layout.around(min(at, start), max(at, end - 1))
            is_small = box.end - box.start <= 8 and not layout.amount_count(box.start, box.end)
            is_small = is_small and captioned(layout.objects, at, leaf.text)[0] is None and leaf.text[0] != "0"
            if leaf.text[0] in "([" or (is_small and not box.start <= scope.title.start < box.end):
                return _count(found)
    return None


def _from_marked_elements(scope: Scope, marked: list[Separator]) -> Found:
    """Inside elements whose class speaks of ratings, bare numbers have a meaning."""
    rating, count = _from_attributes(marked)
    drawn = next((score for each in marked if (score := drawn_score(each)) is not None), None)
    is_drawn = drawn is not None or any(each.end == each.start for each in marked)
    for at in sorted({at for each in marked for at in range(each.start, each.end)}):
        leaf = scope.layout.objects[at]
        if type(leaf) is ImageObject and drawn is None:
            drawn = named_score((leaf.parent.element.attr("src") or "").rpartition("/")[2].rpartition(".")[0])
        if type(leaf) is TextObject and len(leaf.text) <= 12:
            bare = _ONLY_SCORE.fullmatch(leaf.text)
            is_whole_score = leaf.text.isdigit() and rating is None and not is_drawn
            if bare and (not bare[1].isdigit() or (is_whole_score and not _COUNT_CLASS.search(leaf.parent.classes))):
                rating = _number(bare[1]) if rating is None else rating
            elif count is None:
                count = _count(_ONLY_COUNT.fullmatch(leaf.text))
    if count is None:
        count = _count_beside(scope, marked[0].start, max(each.end for each in marked))
    return drawn if rating is None else rating, count


def _from_attributes(marked: list[Separator]) -> Found:
    rating = count = None
    for element in (each.element for each in marked):
        for name in element.attrs:
            value = (element.attr(name) or "") if name != "class" else ""
            if value[:1].isdecimal() and len(value) < 20:
                if rating is None and _SCORE_ATTRIBUTE.fullmatch(name) and re.fullmatch(r"[0-5](?:[.,]\d+)?", value):
                    rating = _number(value)
                elif count is None and value.isdecimal() and _COUNT_ATTRIBUTE.fullmatch(name):
                    count = int(value)
    return rating, count


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _count(found: re.Match[str] | None) -> int | None:
    if found is None:
        return None
    if found[2] and len(found[1]) < 5:
        return round(_number(found[1]) * 1000)
    return int(re.sub(r"\D", "", found[1]))
