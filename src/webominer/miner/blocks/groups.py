"""Groups of like blocks that hold amounts. They may overlap: scoring decides which are product cards."""

from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import chain

from webominer.miner.blocks.layout import Layout, cosine
from webominer.page import objects as flag
from webominer.page.amounts import Amount
from webominer.page.objects import Separator
from webominer.page.tree import Coverage

LARGEST_BLOCK = 600
_ALIKE = 0.45
_ALIKE_WITHOUT_PRICE = 0.55
_ALIKE_AT_ANOTHER_DEPTH = 0.7
_MOST_TEMPLATES = 12


@dataclass(slots=True, eq=False)
class Block:
    """A slice of the page's content objects: one element, or a run of siblings."""

    start: int
    end: int
    element: Separator
    """For a run, the element that holds the siblings."""
    is_run: bool = False
    likeness: float = 1.0
    """The cosine similarity to the usual shape of its group."""

    def elements(self, layout: Layout) -> list[Separator]:
        every, first, last = layout.content.separators, self.element.index, self.element.index_end
        if self.is_run:
            first = bisect_left(every, self.start, first + 1, last, key=lambda each: each.start)
            last = bisect_left(every, self.end, first, last, key=lambda each: each.start)
        return every[first:last]


def element_groups(layout: Layout, priced: dict[Separator, list[Separator]]) -> list[list[Block]]:
    by_path: dict[int, list[Separator]] = defaultdict(list)
    by_classes: dict[str, list[Separator]] = defaultdict(list)
    for child in chain.from_iterable(priced.values()):
        start, end = child.start, child.end
        if end - start <= LARGEST_BLOCK and (layout.name_count(start, end) or layout.image_count(start, end)):
            by_path[child.path].append(child)
            by_classes[child.classes].append(child)
    groups = []
    taken: set[Separator] = set()
    for members in sorted(by_path.values(), key=len, reverse=True):
        for cluster in _clusters(layout, members) if _has_siblings(members) else ():
            if _has_siblings(cluster) and not taken.issuperset(cluster):
                strays = _strays(layout, cluster, by_classes)
                taken.update(strays)
                groups.append(_completed(layout, cluster, strays))
    return groups


def priced_children(layout: Layout, amounts: list[Amount]) -> dict[Separator, list[Separator]]:
    """Each element above an amount, with those of its children that hold one, in page order."""
    priced: dict[Separator, list[Separator]] = defaultdict(list)
    seen: set[Separator] = set()
    for amount in amounts:
        leaf = layout.objects[amount.start]
        separator = leaf.parent
        while separator.depth and separator not in seen and not leaf.flags & flag.OPTION:
            seen.add(separator)
            priced[separator.parent].append(separator)
            separator = separator.parent
    return priced


def _has_siblings(members: list[Separator]) -> bool:
    return len({member.parent for member in members}) < len(members)


def _clusters(layout: Layout, members: list[Separator]) -> list[list[Separator]]:
    leaders: list[tuple[frozenset[int | str], list[Separator]]] = []
    for member in members:
        shape = layout.shape(member.start, member.end)
        likeness, best = max(((cosine(shape, led[0]), at) for at, led in enumerate(leaders)), default=(0.0, 0))
        last = leaders[best][1][-1] if likeness else None
        if likeness >= _ALIKE or (last and last.parent is member.parent and _are_named_alike(last, member)):
            leaders[best][1].append(member)
        elif len(leaders) < _MOST_TEMPLATES:
            leaders.append((shape, [member]))
    return [cluster for _, cluster in leaders]


def _are_named_alike(one: Separator, other: Separator) -> bool:
    """Some shop systems add a card's id, stock and categories to its classes."""
    ours, theirs = set(one.classes.split()), set(other.classes.split())
    return bool(ours) and (ours == theirs or len(ours & theirs) > 3)


def _strays(layout: Layout, cluster: list[Separator], by_classes: dict[str, list[Separator]]) -> list[Separator]:
    """Cards of the same template that stand alone, or at another depth, such as a sponsored one in its wrapper."""
    model = cluster[len(cluster) // 2]
    shape = layout.class_shape(model.start, model.end)
    inner = model
    while not inner.classes and len(inner.children) == 1:
        inner = inner.children[0]
    if not inner.classes or len(shape) < 3:
        return []
    covered, strays = Coverage(layout.content, [(member.start, member.end) for member in cluster]), []
    for other in by_classes[inner.classes]:
        is_apart = other.path != model.path and not covered[other.start] and not covered[other.end - 1]
        is_free = is_apart and other.end - other.start < 2 * (model.end - model.start)
        if is_free and cosine(shape, layout.class_shape(other.start, other.end)) >= _ALIKE_AT_ANOTHER_DEPTH:
            covered.add(other.start, other.end)
            strays.append(other)
    alone = Counter(stray.path for stray in strays)
    return [stray for stray in strays if alone[stray.path] <= 2]


def _completed(layout: Layout, cluster: list[Separator], strays: list[Separator]) -> list[Block]:
    """The cluster's blocks, with the siblings that are like them but show no price."""
    shapes = [layout.shape(member.start, member.end) for member in cluster]
    uses = Counter(token for shape in shapes[:50] for token in shape)
    usual = frozenset(token for token, count in uses.items() if 2 * count >= len(shapes[:50]))
    blocks = [Block(m.start, m.end, m, likeness=cosine(s, usual)) for m, s in zip(cluster, shapes, strict=True)]
    blocks += [Block(stray.start, stray.end, stray, likeness=_ALIKE_AT_ANOTHER_DEPTH) for stray in strays]
    classes = {member.classes for member in cluster}
    for sibling in (each for parent in dict.fromkeys(member.parent for member in cluster) for each in parent.children):
        start, end = sibling.start, sibling.end
        if sibling.path == cluster[0].path and layout.name_count(start, end) and not layout.amount_count(start, end):
            likeness = cosine(shape := layout.shape(start, end), usual)
            is_part = len(shape & usual) >= max(3, 0.55 * len(shape)) and layout.image_count(start, end)
            is_like = is_part or (likeness >= _ALIKE and sibling.classes)
            if likeness >= _ALIKE_WITHOUT_PRICE or (sibling.classes in classes and is_like):
                blocks.append(Block(start, end, sibling, likeness=likeness))
    return sorted(blocks, key=lambda block: block.start)
