"""A rating that is drawn: the width of a bar of stars, a score in a class, or five icons."""

import re

from webominer.miner.blocks.hints import hints_of
from webominer.page.objects import Separator

_WIDTH = re.compile(r"(?:width|--\w*percent\w*): ?(?:calc\()?(\d{1,3}(?:\.\d+)?)%")
_STYLE_SCORE = re.compile(r"--\w*(?:rating|score|value)\w*: ?([0-5](?:\.\d+)?) ?(?:;|$)")
_NAMED_SCORE = re.compile(r"(?:star|rating|rate|note|score)[a-z_-]{0,10}?([0-5])(?:[-_.]?(\d))?0?(?![\w%-])", re.I)
_NUMBER_WORDS = {"one": 1.0, "two": 2.0, "three": 3.0, "four": 4.0, "five": 5.0}
_FILLS = (
    (re.compile(r"half"), 0.5),
    (re.compile(r"empty|outline|border|-o\b|\bfar\b|off\b|inactive|gr[ae]y|unfilled|blank"), 0.0),
    (re.compile(r"full|fill|active|[-_]on\b|checked|\bfas\b|selected"), 1.0),
)


def drawn_score(separator: Separator) -> float | None:
    for each in (separator, *separator.children[:2]):
        style = each.element.attr("style") or ""
        if found := _STYLE_SCORE.search(style):
            return float(found[1])
        if found := _WIDTH.search(style):
            return float(found[1]) / 20
    siblings = separator.parent.children
    is_one_of_five = len(siblings) == 5 and all("rating" in hints_of(each.classes) for each in siblings)
    named = None if is_one_of_five else named_score(separator.classes)
    return _counted(separator) if named is None else named


def named_score(name: str) -> float | None:
    if found := _NAMED_SCORE.search(name, 0, 300):
        return float(f"{found[1]}.{found[2] or 0}")
    return next((_NUMBER_WORDS[word] for word in name.lower().split() if word in _NUMBER_WORDS), None)


def _counted(separator: Separator) -> float | None:
    """Five icons that are not marked as full or empty say nothing, as a style sheet may fill them."""
    if len(separator.children) != 5:
        return None
    names = [star.classes.lower() for star in separator.children]
    fills = [next((fill for pattern, fill in _FILLS if pattern.search(name)), None) for name in names]
    unmarked = 0.0 if 1.0 in fills else 1.0
    return sum(unmarked if fill is None else fill for fill in fills) if set(fills) != {None} else None
