"""The customers' reviews in a product page's markup."""

import re
from collections import defaultdict
from collections.abc import Iterator

from webominer.miner.detail.subject import Subject
from webominer.miner.fields.ratings import add_rating
from webominer.miner.fields.scope import Scope
from webominer.miner.words import meanings
from webominer.page.embedded import values
from webominer.page.objects import FormObject, Separator, TextObject
from webominer.tuples import Product, Review

_REVIEW_CLASS = re.compile(r"(?<!p)review|comment|testimonial|opini|avis|bewertung|recens|otzyv", re.IGNORECASE)
_BODY_CLASS = re.compile(r"text|body|content|description|message", re.IGNORECASE)
_AUTHOR_CLASS = re.compile(r"author|reviewer|nickname|(?:user|profile|customer)[-_]*name", re.IGNORECASE)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_SHORTEST = 12
_LARGEST = 60
_MOST = 200


def read_reviews(subject: Subject) -> list[Review]:
    """The largest set of like elements that are named as reviews and each hold a text with a rating or an author."""
    groups: dict[tuple[int, str], list[Separator]] = defaultdict(list)
    later = subject.content.separators[subject.heading.element.index_end :]
    sections = list(_sections(subject, [each for each in later if each.tag in ("h2", "h3")]))
    for element in later:
        is_sized = 2 <= element.end - element.start <= _LARGEST
        if is_sized and _is_named(element, sections) and subject.is_own(element.start):
            groups[element.path, "".join(element.classes.split()[:1])].append(element)
    best: list[Review] = []
    for elements in sorted(groups.values(), key=lambda group: (-len(group), group[0].depth))[:12]:
        if len(elements) > len(best):
            reviews = {review.text: review for each in elements[:_MOST] if (review := _review(subject, each))}
            best = max(best, list(reviews.values()), key=len)
    if len(best) >= _MOST:
        subject.content.limit_reached(f"{_MOST} or more reviews", loses_products=False)
    return best


def _sections(subject: Subject, headings: list[Separator]) -> Iterator[range]:
    """What follows a heading such as "Reviews", up to the next heading of its rank."""
    last = len(subject.objects) - 1
    for place, each in enumerate(headings[:_MOST]):
        if "reviews" in meanings(subject.content.text(each)[:60]) and subject.is_own(min(each.start, last)):
            ends = [other.start for other in headings[place + 1 : place + 50] if other.tag <= each.tag]
            yield range(each.end, min([each.parent.end, *ends]))


def _is_named(element: Separator, sections: list[range]) -> bool:
    names = element.classes or (element.parent.classes if element.tag in ("li", "article") else "")
    return bool(_REVIEW_CLASS.search(names)) or any(element.start in section for section in sections)


def _review(subject: Subject, element: Separator) -> Review | None:
    content = subject.content
    leaves = subject.objects[element.start : element.end]
    if any(type(leaf) is FormObject and leaf.parent.tag in ("textarea", "select") for leaf in leaves):
        return None
    texts = [leaf for leaf in leaves if type(leaf) is TextObject and not leaf.parent.link]
    boxes = ((text, text.parent) for text in texts)
    bodies = [text for text, box in boxes if box.tag == "p" or _BODY_CLASS.search(box.classes or box.parent.classes)]
    longest = max(bodies or texts, key=lambda text: len(text.text), default=None)
    if longest is None or len(longest.text) < (_SHORTEST if bodies else 3 * _SHORTEST):
        return None
    body = longest.parent
    if body.parent is not element and body is not element and all(each.tag == "p" for each in body.parent.children):
        body = body.parent
    inside = content.separators[element.index : element.index_end]
    named = [each for each in inside if _AUTHOR_CLASS.search(each.classes) and 0 < each.end - each.start <= 2]
    author = content.text(named[-1])[:80] if named else None
    add_rating(rated := Product(), Scope(subject.layout, range(element.start, element.end), inside, range(0), {}))
    stamps = [each.element.attr("datetime") for each in inside if each.tag == "time"]
    days = [*stamps, *(found[0] for text in texts if text is not longest and (found := _DAY.search(text.text)))]
    if not author and rated.rating is None:
        return None
    text = longest.text if body is element else content.text(body)
    return Review(text=text[:5000], rating=rated.rating, author=author or None, date=values.day(days))
