"""Running text: paragraphs that follow one another, under their heading."""

from collections.abc import Iterator
from dataclasses import dataclass

from webominer.miner.regions.survey import Survey
from webominer.miner.regions.tuples import Text
from webominer.page import objects as flag
from webominer.page.content import join_texts
from webominer.page.objects import Separator, TextObject
from webominer.page.tree import INLINE, around

_NOT_READ = flag.OPTION | flag.BUTTON | flag.SCREEN_READER | flag.NOSCRIPT | flag.DIALOG | flag.NAVIGATION
_SENTENCE_WORDS = 5


@dataclass(slots=True)
class Paragraph:
    box: Separator
    start: int
    end: int
    texts: list[TextObject]


def find_texts(survey: Survey) -> Iterator[Text]:
    sections: list[list[Paragraph]] = []
    for paragraph in _paragraphs(survey):
        if not sections or paragraph.box.flags & flag.HEADING or not _follows(sections[-1][-1], paragraph, survey):
            sections.append([])
        sections[-1].append(paragraph)
    for section in sections:
        steps = [(each.start, "heading" if each.box.flags & flag.HEADING else "text", _line(each)) for each in section]
        lines, least = [line for _, role, line in steps if role == "text"], survey.minimums["text"]
        # Labels and leftovers of other tuples are many and short. Running text has a sentence.
        is_running = (
            max(map(_words, lines), default=0) >= min(_SENTENCE_WORDS, least) and _words("\n".join(lines)) >= least
        )
        if is_running and (kept := survey.accept("text", steps, section[0].start, section[-1].end)):
            yield Text(
                text="\n".join(line for _, role, line in kept if role == "text"),
                heading=next((line for _, role, line in kept if role == "heading"), None),
                zone=survey.zones.of(section[0].start),
            )


def _paragraphs(survey: Survey) -> Iterator[Paragraph]:
    paragraphs: list[Paragraph] = []
    for index, leaf in enumerate(survey.content.objects):
        if type(leaf) is TextObject and not survey.claimed[index] and not leaf.flags & _NOT_READ:
            box = leaf.parent
            while box.tag in INLINE:
                box = box.parent
            if paragraphs and paragraphs[-1].box is box and index - paragraphs[-1].end <= 1:
                paragraphs[-1].texts.append(leaf)
                paragraphs[-1].end = index + 1
            else:
                paragraphs.append(Paragraph(box, index, index + 1, [leaf]))
    return (one for one in paragraphs if one.box.flags & flag.HEADING or not all(x.parent.link for x in one.texts))


def _follows(last: Paragraph, paragraph: Paragraph, survey: Survey) -> bool:
    is_shown_alike = not (last.box.flags ^ paragraph.box.flags) & flag.HIDDEN
    if paragraph.start - last.end > 1 or survey.claimed[last.end] or not is_shown_alike:
        return False
    steps = last.box.depth + paragraph.box.depth - 2 * around(last.box, paragraph.box).depth
    is_prose = {last.box.tag, paragraph.box.tag} <= {"p", "li"}
    return steps <= (5 if last.box.flags & flag.HEADING else 3 if is_prose else 2)


def _line(paragraph: Paragraph) -> str:
    line = join_texts(paragraph.texts)
    return line if len(paragraph.texts) == 1 else line.replace(" .", ".").replace(" ,", ",")


def _words(text: str) -> int:
    """Scripts that are written without spaces have about two characters to a word."""
    spaced = len(text.split())
    return spaced if text.isascii() or len(text) < 12 * spaced else len(text) // 2
