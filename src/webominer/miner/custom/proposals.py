"""Groups of records that no automaton accepts, each offered as a pattern table that would."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from webominer.automata import squeeze
from webominer.miner.custom.groups import Record, find_groups
from webominer.miner.custom.roles import words_of
from webominer.miner.seeds import SEED_TYPES
from webominer.page import objects as flag
from webominer.page.content import Content
from webominer.page.objects import Separator, TextObject
from webominer.page.tree import UNSEEN, Coverage, texts_in

_FEWEST_RECORDS = 3
_MOST_ROLES = 8
_MOST_ROWS = 6
_PLAIN_CLASS = re.compile(r"[a-zA-Z][a-zA-Z_-]{2,30}")
_TAG_ROLES = {**dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading"), "a": "label", "time": "date"}
_FORMATTING = ("b", "i", "em", "strong", "sup", "sub", "mark", "code")


class Slot(NamedTuple):
    """A place in a record's template."""

    name: str
    selector: str


class Proposal(NamedTuple):
    start: int
    end: int
    records: int
    table: str
    """A pattern table, ready to save."""
    rows: list[str]


def propose(content: Content, explained: Iterable[tuple[int, int]], limit: int = 3) -> list[Proposal]:
    """`explained` are the slices that became tuples. Running text and lone pictures explain no record."""
    taken = Coverage(content, explained)
    found = [
        proposal
        for group in find_groups(content)
        if len(group) >= _FEWEST_RECORDS and _open_share(content, group, taken) > 0.5
        if (proposal := _proposal(content, group))
    ]
    kept: list[Proposal] = []
    for proposal in sorted(found, key=lambda each: -each.records):
        if all(proposal.end <= other.start or other.end <= proposal.start for other in kept):
            kept.append(proposal)
    return kept[:limit]


def _texts(content: Content, record: Record) -> Iterator[tuple[int, TextObject]]:
    unread = UNSEEN | flag.OPTION | flag.BUTTON
    return (each for each in texts_in(content, record[0].start, record[-1].end) if not each[1].flags & unread)


def _open_share(content: Content, group: list[Record], taken: bytearray) -> float:
    lengths = [(len(text.text), taken[index]) for record in group for index, text in _texts(content, record)]
    return sum(length for length, is_taken in lengths if not is_taken) / (sum(length for length, _ in lengths) or 1)


def _proposal(content: Content, group: list[Record]) -> Proposal | None:
    records = [_parts(content, record) for record in group]
    values: dict[Slot, set[str]] = {}
    for parts in records:
        for slot, text in parts:
            values.setdefault(slot, set()).add(text)
    uses = Counter(slot for parts in records for slot in dict(parts))
    # A slot that always says the same is a label, and one that few records have is no part of the template.
    usual = [slot for slot in values if len(values[slot]) > 1 and uses[slot] * 2 >= len(group)][:_MOST_ROLES]
    names = _distinct_names(usual)
    sequences = [[names[slot] for slot, _ in parts if slot in names] for parts in records]
    sequences = [sequence for sequence in sequences if len(set(sequence)) > 1]
    if len(sequences) < max(_FEWEST_RECORDS, len(group) / 2):
        return None
    rows = _rows(sequences)
    tolerant = {name: _count_sign(name, sequences) for name in max(sequences, key=lambda each: len(set(each)))}
    if any(tolerant.values()) and not all(tolerant.values()):
        rows.append(" ".join(name + sign for name, sign in tolerant.items()))
    used = set(re.findall(r"\w+", " ".join(rows)))
    type_name = _name(group[0][0], "record")
    lines = [f'type = "{type_name}{"_record" * (type_name in SEED_TYPES)}"', "", "[[rows]]"]
    lines.append(f"pattern = {json.dumps(rows)}")
    for slot, name in names.items():
        if name in used:
            lines += ["", f"[roles.{name}]", 'kind = "text"', f"selector = {json.dumps(slot.selector)}"]
    return Proposal(group[0][0].start, group[-1][-1].end, len(sequences), "\n".join(lines) + "\n", rows)


def _parts(content: Content, record: Record) -> list[tuple[Slot, str]]:
    boxes: dict[Separator, str] = {}
    for _, text in _texts(content, record):
        box = text.parent
        while box.depth > record[0].depth + 1 and box.tag in (*_FORMATTING, "a") and not _own_class(box):
            box = box.parent
        if box.depth >= record[0].depth + (len(record) == 1) and any(map(str.isalnum, text.text)):
            boxes[box] = boxes.get(box, "") + text.text
    return [
        (Slot(_name(box, _TAG_ROLES.get(box.tag, "text")), _selector(box, record[0])), text)
        for box, text in boxes.items()
    ]


def _own_class(box: Separator) -> str | None:
    return next(filter(_PLAIN_CLASS.fullmatch, box.classes.split()), None)


def _name(box: Separator, otherwise: str) -> str:
    written = box.element.attr("itemprop") or ""
    written = written if _PLAIN_CLASS.fullmatch(written) else _own_class(box) or otherwise
    return "_".join(words_of(written.rpartition("__")[2]))[:30] or otherwise


def _selector(box: Separator, root: Separator) -> str:
    steps = []
    while box.depth >= root.depth:
        tag = box.tag if box.tag.isalnum() and box.tag.isascii() else "*"
        steps.append(f"{tag}.{own}" if (own := _own_class(box)) and box.depth > root.depth else tag)
        if tag == "td" and not own:
            steps[-1] += f":nth-child({box.parent.children.index(box) + 1})"
        box = box.parent
    return " > ".join(reversed(steps))


def _distinct_names(slots: Sequence[Slot]) -> dict[Slot, str]:
    ranks = {slot: sum(other.name == slot.name for other in slots[:at]) for at, slot in enumerate(slots)}
    return {slot: f"{slot.name}_{rank + 1}" if rank else slot.name for slot, rank in ranks.items()}


def _count_sign(name: str, sequences: list[list[str]]) -> str:
    """A part that repeats here may be missing on the next page."""
    counts = {sequence.count(name) for sequence in sequences}
    return "*" if max(counts) > 1 else "?" if 0 in counts else ""


def _rows(sequences: list[list[str]]) -> list[str]:
    """The commonest squeezed sequences. `tag+` covers `tag`, so only `tag+` is kept."""
    patterns = [pattern for pattern, _ in Counter(map(squeeze, sequences)).most_common() if len(pattern.split()) <= 20]
    widest: dict[str, str] = {}
    for pattern in patterns:
        bare = re.sub(r"[()+]", "", pattern)
        widest[bare] = max(widest.get(bare, ""), pattern, key=len)
    return list(widest.values())[:_MOST_ROWS] or [" ".join(dict.fromkeys(sequences[0]))]
