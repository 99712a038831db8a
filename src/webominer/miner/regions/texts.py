"""Running text: paragraphs that follow one another, under their heading."""

from collections.abc import Iterator
from dataclasses import dataclass

from webominer.miner.regions.survey import Survey
from webominer.miner.regions.tuples import Text
from webominer.page import objects as flag
from webominer.page.content import join_texts
from webominer.page.objects import Separator, TextObject
from webominer.page.tree import INLINE, around

_HEADING, _TEXT = {"heading": 1.0}, {"text": 1.0}
_NOT_READ = flag.OPTION | flag.BUTTON | flag.SCREEN_READER | flag.NOSCRIPT | flag.DIALOG | flag.NAVIGATION
_SENTENCE_WORDS = 5


@dataclass(slots=True)
class Paragraph:
    box: Separator
    start: int
    end: int
    texts: list[TextObject]


def find_texts(survey: Survey) -> Iterator[Text]:
    for section in _sections(survey):
        lines = [_line(paragraph.texts) for paragraph in section]
        block = [(at, _HEADING if each.box.flags & flag.HEADING else _TEXT) for at, each in enumerate(section)]
        # Labels and leftovers of other tuples are many and short. Running text has a sentence.
        longest = max((_words(lines[at]) for at, scores in block if scores is _TEXT), default=0)
        if longest < min(_SENTENCE_WORDS, survey.minimums["text"]) or not (path := survey.decode("text", block)):
            continue
        text = "\n".join(lines[at] for at in path.fields.get("text", ()))
        if _words(text) >= survey.minimums["text"]:
            heading, start, end = path.first("heading"), section[0].start, section[-1].end
            survey.claim(start, end)
            zone = survey.accept(
                "text", start, end, path._replace(indexes=tuple(section[at].start for at in path.indexes))
            )
            yield Text(text=text, heading=None if heading is None else lines[heading], zone=zone)


def _sections(survey: Survey) -> Iterator[list[Paragraph]]:
    section: list[Paragraph] = []
    for paragraph in _paragraphs(survey):
        if section and (paragraph.box.flags & flag.HEADING or not _follows(section[-1], paragraph, survey)):
            yield section
            section = []
        section.append(paragraph)
    if section:
        yield section


def _paragraphs(survey: Survey) -> Iterator[Paragraph]:
    paragraphs: list[Paragraph] = []
    claimed = survey.claimed
    for index, leaf in enumerate(survey.content.objects):
        if type(leaf) is TextObject and not claimed[index] and not leaf.flags & _NOT_READ:
            box = leaf.parent
            while box.tag in INLINE:
                box = box.parent
            if paragraphs and paragraphs[-1].box is box and index - paragraphs[-1].end <= 1:
                paragraphs[-1].texts.append(leaf)
                paragraphs[-1].end = index + 1
            else:
                paragraphs.append(Paragraph(box, index, index + 1, [leaf]))
    return (
        each for each in paragraphs if each.box.flags & flag.HEADING or not all(text.parent.link for text in each.texts)
    )


def _follows(last: Paragraph, paragraph: Paragraph, survey: Survey) -> bool:
    if (
        paragraph.start - last.end > 1
        or survey.claimed[last.end]
        or (last.box.flags ^ paragraph.box.flags) & flag.HIDDEN
    ):
        return False
    shared = around(last.box, paragraph.box).depth
    steps = last.box.depth + paragraph.box.depth - 2 * shared
    is_prose = {last.box.tag, paragraph.box.tag} <= {"p", "li"}
    return steps <= (5 if last.box.flags & flag.HEADING else 3 if is_prose else 2)


def _line(texts: list[TextObject]) -> str:
    line = join_texts(texts)
    return line if len(texts) == 1 else line.replace(" .", ".").replace(" ,", ",")


def _words(text: str) -> int:
    """Scripts that are written without spaces have about two characters to a word."""
    spaced = len(text.split())
    return spaced if text.isascii() or len(text) < 12 * spaced else len(text) // 2
