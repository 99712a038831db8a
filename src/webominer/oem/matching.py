"""Match patterns: literal text with `*`, found in time linear in the page, whatever the pattern.

There is no backtracking. Each literal is searched for from where the last ended, and no literal is
searched for twice over the same text.
"""

import html
import re
import string
from collections.abc import Iterator
from typing import NamedTuple

# A space beside a tag is folded into its bracket: patterns then ignore it, and values still get it back.
_SPACE_AND_OPEN, _CLOSE_AND_SPACE = "\x01", "\x02"
_FOLDED = str.maketrans(string.ascii_uppercase + _SPACE_AND_OPEN + _CLOSE_AND_SPACE, string.ascii_lowercase + "<>")
_TAG = re.compile(r"""<[a-zA-Z/!?](?:[^<>=]++|= ?"[^"<]*+"|=)*+>""")
_TAG_TO_QUOTE = re.compile(r'<(?=(?:[^<=]++|=")*+=)' + _TAG.pattern.removeprefix("<"))
_OPEN_TAG = re.compile(r"<[a-zA-Z][^<>]*")
_STRAIGHT_QUOTES = str.maketrans("“”„‘’", '"""\'\'')
_QUOTED = r"""= ?(?:"([^"<]*+)"|'([^'<]*+)')"""
_QUOTED_VALUE, _ANY_VALUE = re.compile(_QUOTED), re.compile(_QUOTED + r"""|=([^\s"'<>][^\s"<>]*+)""")
_CODE = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,32};")
_BLOCK_TAG = re.compile(r"</?(?:br|p|div|li|tr|td|th|dt|dd|h[1-6])\b", re.IGNORECASE)
_PIECE = re.compile(r".{1,100000}\S*", re.DOTALL)
_STAR = re.compile(r"\\\*|\(\*\)|\*")

Span = tuple[int, int]


class Markup:
    """A page's source, with the differences of spelling that a pattern should not see taken out."""

    def __init__(self, source: str, keep_comments: bool = False) -> None:
        source = single_spaced(source if keep_comments else _without_comments(source))
        source = _TAG_TO_QUOTE.sub(_with_double_quotes, source)
        self._text = _folded_spaces(source.replace(_SPACE_AND_OPEN, "").replace(_CLOSE_AND_SPACE, ""))
        self.folded = self._text.translate(_FOLDED)

    def source(self, span: Span) -> str:
        return self._text[span[0] : span[1]].replace(_SPACE_AND_OPEN, " <").replace(_CLOSE_AND_SPACE, "> ")

    def text(self, span: Span) -> str:
        bare = _TAG.sub(lambda tag: " " if _BLOCK_TAG.match(tag[0]) else "", _CODE.sub("", self.source(span)))
        return single_spaced(html.unescape(bare))

    def address(self, span: Span) -> str:
        """In an address, `&copy=2` is a parameter and no entity."""
        return _ENTITY.sub(lambda entity: html.unescape(entity[0]), _TAG.sub("", self.source(span))).strip()

    def runs_of_text(self, start: int, end: int) -> Iterator[Span]:
        for tag in _TAG.finditer(self.folded, start, end):
            if self.text((start, tag.start())):
                yield start, tag.start()
            start = tag.end()
        if self.text((start, end)):
            yield start, end


class Found(NamedTuple):
    start: int
    end: int
    value: Span
    attribute: Span | None
    """The whole of the attribute's value, if the star lies in one."""


class MatchPattern:
    def __init__(self, text: str) -> None:
        text = single_spaced(text.translate(_STRAIGHT_QUOTES) if re.search("= ?[“”„‘’]", text) else text)
        if "\0" in text:
            raise ValueError("a pattern cannot hold a NUL character")
        if re.search(r"""\w=["']?$""", text) and "*" not in text:  # the value is that attribute's
            text = text.rstrip("\"'") + '"*"'
        stars = [star for star in _STAR.finditer(text) if star[0] != "\\*"]
        marked = [number for number, star in enumerate(stars) if star[0] == "(*)"]
        if len(marked) > 1:
            raise ValueError("only one (*) can mark the value")
        self._value_star = marked[0] if marked else len(stars) - 1
        starred = _STAR.sub(lambda star: "*" if star[0] == "\\*" else "\0", text)
        starred = _OPEN_TAG.sub(_with_double_quotes, _QUOTED_VALUE.sub(_double_quoted, starred))
        # Spaces beside a star mean nothing, except the one that ends a tag's name.
        pieces = [piece.lstrip() if re.search(r"<\w+ $", piece) else piece.strip() for piece in starred.split("\0")]
        self._literals = [_folded_spaces(piece).translate(_FOLDED) for piece in pieces]
        if not any(self._literals):
            raise ValueError("a pattern needs some text beside its stars")
        if not all(self._literals[1:-1]):
            raise ValueError("two stars in a row have nothing to tell them apart")
        self.has_star = bool(stars)
        self.mentions_comment = "<!--" in text or "-->" in text
        heads = ["*".join(self._literals[: number + 1]) for number in range(len(stars))]
        self._stops = list(map(_star_stop, heads))
        self.ends_in_tag = bool(re.search(r'<[a-z][^>]*$|="[^>]*$', self._literals[-1]))
        opening = re.fullmatch(r"<([\w:-]+)[^<>]*>", self._literals[0])
        self.closing_tag = f"</{opening[1]}>" if opening else None

    def find_all(self, markup: Markup, start: int, end: int) -> Iterator[Found]:
        finder = _Finder(markup.folded, end)
        while (first := finder.find(0, self._literals[0], start)) < end:
            position, stars = first + len(self._literals[0]), []
            for number, (literal, stop) in enumerate(zip(self._literals[1:], self._stops, strict=True), 1):
                # A star stays within its attribute or tag; a last one with nothing after it, within its text.
                bound = finder.find(-number, stop or "<", position) if stop or not literal else end
                after = finder.find(number, literal, position) if literal else bound
                if literal and after == end:
                    return
                if after > bound:
                    start = first + 1 if self._literals[0] else bound + 1
                    break
                stars.append((position, after))
                position = after + len(literal)
            else:
                yield self._found(markup, finder, first, position, stars)
                start = max(position, first + 1)

    def _found(self, markup: Markup, finder: "_Finder", start: int, end: int, stars: list[Span]) -> Found:
        if not stars:
            return Found(start, end, (end, end), None)
        left, right = stars[self._value_star]
        if self._value_star == 0 and not self._literals[0]:
            left = max(left, markup.folded.rfind(">", left, right) + 1)
        if self._stops[self._value_star] != '"':
            return Found(start, end, (left, right), None)
        opening, closing = markup.folded.rfind('"', start, left), finder.find(len(stars) + 1, '"', right)
        return Found(start, max(end, closing), (left, right), (opening + 1, closing))


class _Finder:
    """`str.find` that remembers each search's last answer, which holds until the position passes it."""

    def __init__(self, text: str, end: int) -> None:
        self.text, self.end = text, end
        self.last: dict[int, Span] = {}

    def find(self, search: int, literal: str, position: int) -> int:
        asked, found = self.last.get(search, (0, -1))
        if not asked <= position <= found:
            found = self.text.find(literal, position, self.end)
            self.last[search] = position, (found := self.end if found < 0 else found)
        return found


def _star_stop(head: str) -> str:
    """The character that a star after `head` may not pass."""
    tag = head[head.rfind(">") + 1 :]
    if tag.count('"') % 2 and tag[: tag.rfind('"')].rstrip().endswith("="):
        return '"'
    return ">" if re.search("<[a-z]", tag) else ""


def _with_double_quotes(tag: re.Match[str]) -> str:
    return _ANY_VALUE.sub(_double_quoted, tag[0])


def _double_quoted(value: re.Match[str]) -> str:
    return '="' + value[value.lastindex or 0].replace('"', "&quot;") + '"'


def single_spaced(text: str) -> str:
    """In pieces, since a list of all a page's words can take twenty times its size."""
    return " ".join(filter(None, (" ".join(piece[0].split()) for piece in _PIECE.finditer(text))))


def _folded_spaces(text: str) -> str:
    return text.replace("> ", _CLOSE_AND_SPACE).replace(" <", _SPACE_AND_OPEN)


def _without_comments(source: str) -> str:
    pieces, position = [], 0
    while (start := source.find("<!--", position)) >= 0 and (end := source.find("-->", start + 2)) >= 0:
        pieces.append(source[position:start])
        position = end + 3
    return "".join([*pieces, source[position:]])
