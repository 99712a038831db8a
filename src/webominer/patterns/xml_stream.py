"""XML, read in pieces. Attributes and elements alike are labels, without their namespace prefixes."""

from collections.abc import Iterator
from typing import Any
from xml.parsers import expat

from webominer import limits
from webominer.errors import LimitError, WebominerError
from webominer.patterns.data_files import DataFile, composed
from webominer.patterns.documents import Pairs, check_depth, skip

TEXT = "#text"
PIECE = 100_000

_Start = tuple[str, dict[str, str]]
_Event = _Start | str | None
"""An element's start, some text, or an element's end."""


def xml_root(file: DataFile) -> Pairs:
    events = _events(file)
    start = next(events)
    assert isinstance(start, tuple)

    def pairs() -> Iterator[tuple[str, Any]]:
        yield from _pairs(_own(start[1]), *_text(events), events, 1)
        skip(events)  # what follows the root must be valid too

    return Pairs(pairs())


def _pairs(
    attributes: dict[str, str], text: str, start: _Start | None, events: Iterator[_Event], depth: int
) -> Iterator[tuple[str, list[Any]]]:
    """An element's labels and values, given its first text and the start of its first child."""
    check_depth(depth)
    for label, value in attributes.items():
        yield label, [value]
    texts, size = [text] * bool(text), len(text)
    while start:
        own, (text, below) = _own(start[1]), _text(events)
        child = Pairs(_pairs(own, text, below, events, depth + 1)) if own or below else text
        yield _local(start[0]), [child]
        skip(child)
        text, start = _text(events)
        if text:
            _check_length(size := size + len(text) + 1)
            texts.append(text)
    if texts:
        yield TEXT, [" ".join(texts)]


def _text(events: Iterator[_Event]) -> tuple[str, _Start | None]:
    """The text up to the next start or end, and that start."""
    text = ""
    while isinstance(event := next(events), str):
        text += event
        _check_length(len(text))
    return text and composed(" ".join(text.split())), event


def _events(file: DataFile) -> Iterator[_Event]:
    found: list[_Event] = []
    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartElementHandler = lambda tag, attributes: found.append((tag, attributes))
    parser.EndElementHandler = lambda _: found.append(None)
    parser.CharacterDataHandler = found.append
    blank, unfinished = file.start[: len(file.start) - len(file.start.lstrip())], 0
    try:
        for place, piece in enumerate(file.pieces(PIECE)):
            parser.Parse((piece if place else piece.lstrip()).encode())
            _check_length(unfinished := 0 if found else unfinished + len(piece))
            yield from found
            found.clear()
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        line = error.lineno + blank.count("\n")
        raise WebominerError(f"{file.name}, line {line}: not valid XML: {expat.ErrorString(error.code)}") from error
    yield from found


def _check_length(length: int) -> None:
    if length > limits.TEXT_CHARACTERS:
        raise LimitError(f"a text or a tag is longer than the limit of {limits.TEXT_CHARACTERS:,} characters")


def _own(attributes: dict[str, str]) -> dict[str, str]:
    return {
        _local(key): composed(it) for key, it in attributes.items() if key.partition(":")[0] not in ("xmlns", "xsi")
    }


def _local(name: str) -> str:
    return composed(name.rpartition(":")[2])
