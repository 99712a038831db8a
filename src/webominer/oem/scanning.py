"""The inner loop of Algorithm 1: one page, read by the rules of its type."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice, pairwise
from typing import Any
from urllib.parse import urljoin

from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol
from w3lib.url import safe_url_string

from webominer.formats.text import decode
from webominer.oem.matching import Markup, MatchPattern, Span, single_spaced
from webominer.oem.specification import Rule
from webominer.page.dom import Document, Element, parse
from webominer.page.numbers import NUMBER, ambiguous_mark, value_of

_ADDRESS_ATTRIBUTES = {"url": ("href", "src"), "image": ("data-src", "src", "href")}
_CONTEXTS = {"<td": "<table><tr>", "<th": "<table><tr>", "<tr": "<table>", "<tb": "<table>"}


@dataclass
class Scan:
    """What a page gave, in a form that can be stored as JSON."""

    url: str
    entries: list[Any] = field(default_factory=list)
    """Each is `[label, type, value, page type of a link]`; a group's value is a list of entries."""
    values: dict[str, int] = field(default_factory=Counter)
    """By the line of the rule."""
    unreadable: dict[str, int] = field(default_factory=Counter)
    """Values that were no number, though their rule asks for one."""
    out_of_order: dict[str, int] = field(default_factory=Counter)
    """Rules that found nothing after the rule before them, but would have earlier on the page."""


def scan(html: bytes | str, url: str, rules: list[Rule], keep_comments: bool = False) -> Scan:
    document = parse(html)
    source = html if isinstance(html, str) else decode(html, f"whatwg-{document.encoding or 'utf-8'}")
    base = document.select_one("base[href]")
    base_url = absolute(url, base.attr("href") or "") if base is not None else None
    language = document.root.attr("lang") if document.root is not None else None
    scanner = _Scanner(Scan(url), base_url or url, language or "en", keep_comments)
    scanner.scan.entries = scanner.read(rules, _Region(keep_comments, document, source))
    return scanner.scan


def absolute(base: str, href: str) -> str | None:
    with suppress(ValueError):
        address = safe_url_string(urljoin(base, href.strip()))
        return address.replace("{", "%7B").replace("}", "%7D").replace('"', "%22")
    return None


@lru_cache
def _decimal_mark(language: str) -> str:
    with suppress(ValueError, UnknownLocaleError):
        return get_decimal_symbol(Locale.parse(language.replace("-", "_")))
    return "."


class _Region:
    """A page or a part of one, as an element for selectors and as markup for patterns. Each is made on demand."""

    def __init__(self, keep_comments: bool, element: Document | Element | None, source: str | None = None) -> None:
        self._keep_comments, self._element, self._source = keep_comments, element, source

    @cached_property
    def element(self) -> Document | Element:
        if self._element is not None:
            return self._element
        source = (self._source or "").lstrip()
        return parse(_CONTEXTS.get(source[:3].lower(), "") + source)

    @cached_property
    def markup(self) -> Markup:
        return Markup(self.element.html if self._source is None else self._source, self._keep_comments)


@dataclass
class _Scanner:
    scan: Scan
    base: str
    language: str
    keep_comments: bool

    def read(self, rules: list[Rule], region: _Region, cursor: list[int] | None = None) -> list[Any]:
        """Patterns take their turns through the region. One that finds nothing leaves the cursor where it was."""
        entries, cursor = [], cursor or [0]
        for position, rule in enumerate(rules):
            found: Iterator[Any]
            if rule.selector:
                found = self._selected(rule, region)
            elif rule.pattern:
                later = [other.pattern for other in rules[position + 1 :] if other.pattern and not other.selector]
                found = self._matched(rule, rule.pattern, region.markup, cursor, later)
            else:
                found = self._grouped(rule, region, cursor)
            values = list(islice((value for value in found if value not in (None, "", [])), rule.count))
            self.scan.values[str(rule.line)] += len(values)
            if not values and rule.pattern and not rule.selector and cursor[0]:
                is_earlier = any(rule.pattern.find_all(region.markup, 0, cursor[0]))
                self.scan.out_of_order[str(rule.line)] += is_earlier
            for value in values:
                is_unread = rule.type in ("integer", "real") and isinstance(value, str)
                self.scan.unreadable[str(rule.line)] += is_unread
                kind = "complex" if rule.rules else "string" if is_unread else rule.type
                entries.append([rule.label, kind, value, rule.page_type])
        return entries

    def _grouped(self, rule: Rule, region: _Region, cursor: list[int]) -> Iterator[list[Any]]:
        """A group with no pattern of its own. Repeated, it starts anew at each match of its first rule."""
        if rule.count == 1:
            yield self.read(rule.rules, region, cursor)
            return
        markup, first = region.markup, rule.rules[0].pattern
        assert first
        starts = [found.start for found in first.find_all(markup, cursor[0], len(markup.folded))]
        for span in pairwise([*starts, len(markup.folded)]):
            cursor[0] = span[0]
            yield self.read(rule.rules, _Region(self.keep_comments, None, markup.source(span)))

    def _selected(self, rule: Rule, region: _Region) -> Iterator[Any]:
        assert rule.selector
        is_self = rule.selector == ":scope" and isinstance(region.element, Element)
        for element in [region.element] if is_self else region.element.select(rule.selector):
            assert isinstance(element, Element)
            if rule.pattern:
                source = (element.attr(rule.attribute) or "") if rule.attribute else element.html
                yield from self._matched(rule, rule.pattern, Markup(source, self.keep_comments), [0], [])
            elif rule.rules:
                yield self.read(rule.rules, _Region(self.keep_comments, element))
            elif names := [rule.attribute] if rule.attribute else _ADDRESS_ATTRIBUTES.get(rule.type):
                yield self._typed(rule, next(filter(None, map(element.attr, names)), "").strip())
            elif rule.type == "program":
                yield element.text.strip()
            elif element.select_one("*") is None:
                yield self._typed(rule, single_spaced(element.text))
            elif element.text.strip():
                markup = Markup(element.html)
                yield self._typed(rule, markup.text((0, len(markup.folded))))

    def _matched(
        self, rule: Rule, pattern: MatchPattern, markup: Markup, cursor: list[int], later: list[MatchPattern]
    ) -> Iterator[Any]:
        for span, end in _spans(rule, pattern, markup, cursor[0], later):
            cursor[0] = end
            if rule.rules:
                yield self.read(rule.rules, _Region(self.keep_comments, None, markup.source(span)))
            elif rule.type == "program":
                yield markup.source(span).strip()
            else:
                yield self._typed(rule, markup.address(span) if rule.type in _ADDRESS_ATTRIBUTES else markup.text(span))

    def _typed(self, rule: Rule, text: str) -> Any:
        if text and rule.type in _ADDRESS_ATTRIBUTES:
            return absolute(self.base, text)
        if rule.type in ("integer", "real") and (digits := NUMBER.search(text)):
            mark = ambiguous_mark(digits[0]) if rule.type == "real" else None
            amount = value_of(digits[0], three_decimals=mark is not None and mark == _decimal_mark(self.language))
            if amount is not None and (rule.type == "real" or amount == int(amount)):
                before = text[: digits.start()]
                signed = -amount if before.endswith(("-", "−")) and not before[-2:-1].isalnum() else amount
                return float(signed) if rule.type == "real" else int(signed)
        return text


def _spans(
    rule: Rule, pattern: MatchPattern, markup: Markup, start: int, later: list[MatchPattern]
) -> Iterator[tuple[Span, int]]:
    """Each value, and where the cursor stands after it."""
    end = len(markup.folded)
    matches = pattern.find_all(markup, start, end)
    if pattern.has_star:
        for found in matches:
            yield (found.attribute if rule.type in _ADDRESS_ATTRIBUTES else None) or found.value, found.end
        return
    # With no star, the values follow the pattern, up to its closing tag, its repetition or a later rule's tag.
    markers = [(found.start, found.end) for found in matches]
    if markers:
        next_tags = (next(other.find_all(markup, markers[-1][1], end), None) for other in later)
        end = min((found.start for found in next_tags if found and found.start > markers[-1][1]), default=end)
    for (_, left), (right, _) in pairwise([*markers, (end, end)]):
        if pattern.ends_in_tag:
            left = markup.folded.find(">", left, right) + 1 or right
        if pattern.closing_tag and (closing := markup.folded.find(pattern.closing_tag, left, right)) >= 0:
            right = closing
        yield from ((span, span[1]) for span in ([(left, right)] if rule.rules else markup.runs_of_text(left, right)))
