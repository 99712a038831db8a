"""A card's rating and its number of reviews, from words, labels for screen readers, or the width of the stars."""

import re
from collections.abc import Iterator

from webominer.miner.listing.card import Card
from webominer.miner.listing.hints import hints_of
from webominer.miner.words import meanings
from webominer.page.objects import ImageObject, Separator, TextObject

_SCORE = r"(?<![\d.,])(\d{1,3}(?:[.,]\d{1,16})?)"
_OUT_OF = re.compile(
    _SCORE
    + r" ?(?:[^\W\d]{3,9} )?(?:/|out of|of|von|sur|de|su|van|av|af|z|na|из|з|din|από) ?(5|10|100)(?![\d]|[.,][1-9])"
)
_OF_FIVE_FIRST = re.compile(r"5(?:つ星のうち|点満点中| üzerinden|점 만점에) ?(\d(?:[.,]\d+)?)")
_SMALL_NUMBER = re.compile(r"(?<![\d.,])([0-5](?:[.,]\d{1,2})?)(?![\d%]|[.,]\d)")
_ONLY_SCORE = re.compile(r"[(★ ]*([0-5](?:[.,]\d{1,2})?)[)★ ]*")
_SCORE_AND_COUNT = re.compile(r"[★ ]*([0-5][.,]\d{1,2}) ?[|·]? ?\((\d[\d., ]*[kK]?)\+?\)")
_COUNT = r"(?<![\d.,/])(\d{1,3}(?:[., ]\d{3})+|\d+(?:[.,]\d(?= ?[kK]\b))?)( ?[kK]\b)?"
_ONLY_COUNT = re.compile(r"[(\[|] ?" + _COUNT + r"\+? ?[)\]]?|" + _COUNT)
_COUNT_AND_WORDS = re.compile(_COUNT + r"\+?\)? ?([^\d.,;:|()]{1,28})")
_WIDTH = re.compile(r"(?:width|--\w*percent\w*): ?(?:calc\()?(\d{1,3}(?:\.\d+)?)%")
_STYLE_SCORE = re.compile(r"--\w*(?:rating|score|value)\w*: ?([0-5](?:\.\d+)?) ?(?:;|$)")
_CLASS_SCORE = re.compile(r"(?:stars?|rating|rated?|note|score)[a-z_-]{0,10}?([0-5])(?:[-_.]?(\d))?0?(?![\w%-])", re.I)
_NUMBER_WORDS = {"one": 1.0, "two": 2.0, "three": 3.0, "four": 4.0, "five": 5.0}
_SCORE_ATTRIBUTE = re.compile(r"(?:data-)?(?:[a-z]+-)*(?:rating|score|rate|stars|average)(?:-?value|-average)?|value")
_COUNT_ATTRIBUTE = re.compile(
    r"data-.*(?:(?:reviews?|ratings?)-?(?:count|total)|(?:number-of|num|total)-?reviews|raters)"
)


def read_rating(card: Card) -> tuple[float | None, int | None]:
    """A rating of zero means that there is none yet."""
    marked = [separator for separator in card.elements() if separator.classes and _is_about_stars(separator.classes)]
    rating, count = _from_words(card)
    if rating is None or count is None:
        found = _from_marked(card, marked)
        rating, count = found[0] if rating is None else rating, found[1] if count is None else count
    return round(rating, 2) if rating and rating <= 5 and count != 0 else None, count


def _is_about_stars(classes: str) -> bool:
    return "rating" in hints_of(classes)


def _from_words(card: Card) -> tuple[float | None, int | None]:
    rating = count = None
    for text, at in _phrases(card):
        meant = meanings(text)
        if both := _SCORE_AND_COUNT.fullmatch(text):
            return _number(both[1]), _count(_ONLY_COUNT.fullmatch(both[2]))
        if rating is None:
            rating = _stated_score(text, meant)
            if rating is not None and count is None:
                count = _count_after(card, at)
        if "reviews" in meant:
            counts = (found for found in _COUNT_AND_WORDS.finditer(_OUT_OF.sub(" ", text)))
            stated = next((_count(found) for found in counts if "reviews" in meanings(found[3])), None)
            if stated is None and (found := re.fullmatch(r"\D{3,24}[:(] ?(\d+)\)?", text)):
                stated = int(found[1]) if int(found[1]) > 5 or "(" in text else None
            count = count if stated is None else stated
    return rating, count


def _phrases(card: Card) -> Iterator[tuple[str, int]]:
    """Short texts and labels with a digit, each with the position just after it."""
    title = card.chosen["title"]
    for at, leaf in enumerate(card.leaves, card.block.start):
        if type(leaf) is TextObject and not card.layout.is_money[at] and not title.start <= at < title.end:
            text = leaf.text
            following = card.layout.objects[at + 1] if at + 1 < card.block.end else None
            if len(text) < 8 and type(following) is TextObject and len(following.text) < 16:
                if following.text[0] == "/" or meanings(following.text) & {"reviews", "stars"}:
                    text = f"{text} {following.text}" if not following.text[0].isdigit() else text
            if len(text) < 90 and _DIGIT.search(text):
                yield text, at + 1
    for separator in card.elements():
        element = separator.element
        label = element.attr("aria-label") or element.attr("title") or (separator.tag == "img" and element.attr("alt"))
        if label and len(label) < 120 and _DIGIT.search(label) and title.text[:20] not in label:
            yield " ".join(label.split()), separator.end


_DIGIT = re.compile(r"\d")


def _stated_score(text: str, meant: frozenset[str]) -> float | None:
    if found := _OF_FIVE_FIRST.search(text):
        return _number(found[1])
    is_rating = "stars" in meant or "reviews" in meant
    if (found := _OUT_OF.search(text)) and (is_rating or (found[2] == "5" and len(found[0]) + 10 >= len(text))):
        return _number(found[1]) * 5 / int(found[2]) if _number(found[1]) <= int(found[2]) else None
    if is_rating and (found := _SMALL_NUMBER.search(text)):
        if "stars" in meant or not found[1].isdigit():
            return _number(found[1])
    return None


def _count_after(card: Card, position: int) -> int | None:
    texts = [
        leaf.text
        for leaf in card.layout.objects[position : min(position + 8, card.block.end)]
        if type(leaf) is TextObject
    ]
    for text in texts[:3]:
        if text[0] in "([" and (found := _ONLY_COUNT.fullmatch(text)):
            return _count(found)
    return None


def _from_marked(card: Card, marked: list[Separator]) -> tuple[float | None, int | None]:
    """Inside elements whose class speaks of ratings, bare numbers have a meaning."""
    rating = count = drawn = None
    layout, title = card.layout, card.chosen["title"]
    marked = [s for s in marked if s.end - s.start < 16 and not s.start <= title.start < s.end]
    for separator in marked:
        for name in separator.element.attrs:
            value = separator.element.attr(name) or ""
            if rating is None and _SCORE_ATTRIBUTE.fullmatch(name) and re.fullmatch(r"[0-5](?:[.,]\d+)?", value):
                rating = _number(value)
            elif count is None and value.isdecimal() and len(value) < 9 and _COUNT_ATTRIBUTE.fullmatch(name):
                count = int(value)
        drawn = drawn if drawn is not None else _drawn_score(separator)
    is_drawn = drawn is not None or any(separator.end == separator.start for separator in marked)
    for at in sorted({at for separator in marked for at in range(separator.start, separator.end)}):
        leaf = layout.objects[at]
        if type(leaf) is ImageObject and drawn is None:
            drawn = _named_score((leaf.parent.element.attr("src") or "").rpartition("/")[2].rpartition(".")[0][:60])
        if type(leaf) is not TextObject or len(leaf.text) > 12:
            continue
        score = _ONLY_SCORE.fullmatch(leaf.text)
        if score and not score[1].isdigit():
            rating = _number(score[1]) if rating is None else rating
        elif score and rating is None and leaf.text.isdigit() and not _counts(leaf.parent.classes) and not is_drawn:
            rating = _number(score[1])
        elif count is None and (found := _ONLY_COUNT.fullmatch(leaf.text)):
            count = _count(found)
    if count is None and marked:
        count = _count_after(card, max(separator.end for separator in marked))
    return drawn if rating is None else rating, count


def _counts(classes: str) -> bool:
    return re.search(r"count|total|num|reviews|qty|votes", classes, re.IGNORECASE) is not None


def _drawn_score(separator: Separator) -> float | None:
    for each in (separator, *separator.children[:2]):
        style = each.element.attr("style") or ""
        if found := _STYLE_SCORE.search(style):
            return float(found[1])
        if found := _WIDTH.search(style):
            return float(found[1]) / 20
    if (named := _named_score(separator.classes)) is not None and not _is_one_star(separator):
        return named
    return _counted_stars(separator)


def _is_one_star(separator: Separator) -> bool:
    siblings = separator.parent.children
    return len(siblings) == 5 and all(_is_about_stars(sibling.classes) for sibling in siblings)


def _named_score(name: str) -> float | None:
    if found := _CLASS_SCORE.search(name):
        return float(f"{found[1]}.{found[2] or 0}")
    return next((_NUMBER_WORDS[word] for word in name.lower().split() if word in _NUMBER_WORDS), None)


def _counted_stars(separator: Separator) -> float | None:
    """Five icons, each full, half or empty. Five alike say nothing, as style sheets may fill them."""
    if len(separator.children) != 5:
        return None
    names = [star.classes.lower() for star in separator.children]
    fills = [
        0.5 if "half" in name else 0.0 if _EMPTY.search(name) else 1.0 if _FULL.search(name) else None for name in names
    ]
    if all(fill is None for fill in fills):
        return None
    unnamed = 0.0 if 1.0 in fills else 1.0
    return sum(unnamed if fill is None else fill for fill in fills)


_EMPTY = re.compile(r"empty|outline|border|-o\b|\bfar\b|off\b|inactive|gr[ae]y|unfilled|blank")
_FULL = re.compile(r"full|fill|active|[-_]on\b|checked|\bfas\b|selected")


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _count(found: re.Match[str] | None) -> int | None:
    if found is None:
        return None
    digits, thousands = found.group(1, 2) if found[1] else found.group(3, 4)
    if len(digits) > 12:
        return None
    return (
        round(_number(digits.replace(" ", "")) * 1000)
        if thousands and len(digits) < 6
        else int(re.sub(r"\D", "", digits))
    )
