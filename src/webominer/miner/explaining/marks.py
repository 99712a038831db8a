"""Which elements of the page carry the outline of each region, block and field."""

from dataclasses import dataclass, field

from webominer.miner.explaining.explanation import Explanation
from webominer.miner.explaining.records import Block, Region
from webominer.miner.seeds import SEED_TYPES
from webominer.page.content import Content
from webominer.page.objects import Separator
from webominer.page.tree import around, upwards


@dataclass(slots=True)
class Mark:
    kinds: set[str] = field(default_factory=set)
    """Such as "region", "record" or "list"."""
    label: str = ""
    anchors: list[str] = field(default_factory=list)


class Marks:
    def __init__(self, explanation: Explanation) -> None:
        self.content = explanation.content
        self.elements: dict[Separator, Mark] = {}
        self.roles: dict[int, str] = {}
        """The role of each content object that is a field of a record."""
        for region in explanation.regions:
            if region.type == "product" or region.type not in SEED_TYPES:
                self._mark_records(region)
            else:
                self._mark(region.blocks[0], region.type, region.detail or region.type)
        for proposal in explanation.proposals:
            for box in cover(self.content, proposal.start, proposal.end)[:1]:
                self._of(box, "unknown").label = "no automaton accepts these"

    def _mark_records(self, region: Region) -> None:
        records = []
        for place, block in enumerate(region.blocks, 1):
            records += self._mark(block, "record", f"{region.type} {block.number or place}")
            for each in block.fields:
                self.roles.update((index, self.roles.get(index, each.role)) for index in range(each.start, each.end))
            # A record shows even where a closed tab or a loading style hides it.
            for box in upwards(records[-1], records[-1].depth) if records else ():
                self._of(box, "shown")
        if len(records) > 1 and (box := around(records[0], records[-1])).depth > 1:
            self._of(box, "region").label = f"data region: {len(region.blocks)} × {region.type}"
        for record in records:
            if record.tag not in ("td", "tr") and sum(other.parent is record.parent for other in records[:200]) > 1:
                self._of(record.parent, "grid")

    def _mark(self, block: Block, kind: str, label: str) -> list[Separator]:
        boxes = cover(self.content, block.start, block.end)
        for box in boxes:
            self._of(box, kind)
        if boxes:
            first = self.elements[boxes[0]]
            first.label = first.label or label
            first.anchors.append(block.id)
        return boxes

    def _of(self, box: Separator, kind: str) -> Mark:
        mark = self.elements.setdefault(box, Mark())
        mark.kinds.add(kind)
        return mark


def cover(content: Content, start: int, end: int) -> list[Separator]:
    """The element that holds a slice and little else, or else the run of siblings that does."""
    if not start < end <= len(content.objects):
        return []
    box = content.around(start, end - 1)
    if box.end - box.start > (end - start) * 1.5 + 1 or box.depth < 2:
        run = [child for child in box.children if child.start < end and start < child.end]
        return run or [box]
    size = box.end - box.start
    while box.depth > 2 and box.parent.end - box.parent.start == size and box.parent.tag not in ("tr", "tbody"):
        box = box.parent
    return [box]
