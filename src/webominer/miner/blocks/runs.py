"""Records that no single element holds: runs of siblings, as in table layouts and hand-written pages."""

from collections import Counter
from collections.abc import Hashable
from itertools import pairwise
from typing import NamedTuple

from webominer.miner.blocks.groups import LARGEST_BLOCK, Block
from webominer.miner.blocks.layout import Layout
from webominer.miner.words import meanings
from webominer.page.objects import Separator

_LEAST_LOOSE_AMOUNTS = 3


class _Piece(NamedTuple):
    start: int
    kind: Hashable
    is_priced: bool


def run_groups(layout: Layout, priced: dict[Separator, list[Separator]]) -> list[list[Block]]:
    loose: dict[Separator, list[int]] = {}
    for amount in layout.amounts:
        loose.setdefault(layout.objects[amount.start].parent, []).append(amount.start)
    loose = {parent: places for parent, places in loose.items() if len(set(places)) >= _LEAST_LOOSE_AMOUNTS}
    parents = [parent for parent, children in priced.items() if len(children) > 1 and parent not in loose]
    groups = [_repeats(layout, parent, loose.get(parent, [])) for parent in (*parents, *loose)]
    return [runs for runs in (*groups, *_unclosed(layout, priced)) if len(runs) > 1]


def _repeats(layout: Layout, parent: Separator, loose_amounts: list[int]) -> list[Block]:
    """The same kinds of child come round again and again. An amount may be the parent's own text."""
    if len(parent.children) + len(loose_amounts) < 4:
        return []
    pieces = [_piece(layout, child) for child in parent.children if child.end > child.start or child.tag == "hr"]
    if loose_amounts:
        pieces = sorted([*pieces, *(_Piece(at, "text", True) for at in set(loose_amounts))], key=lambda p: p.start)
    counts = Counter(piece.kind for piece in pieces)
    prices = max((counts[piece.kind] for piece in pieces if piece.is_priced), default=0)
    # The first kind to come about as often as the prices opens each record.
    opener = next((piece.kind for piece in pieces if 0.7 * prices <= counts[piece.kind] <= 1.3 * prices + 1), None)
    starts = [piece.start for piece in pieces if piece.kind == opener]
    return _blocks(layout, parent, starts) if len(starts) > 1 and len(pieces) >= 1.8 * len(starts) else []


def _piece(layout: Layout, child: Separator) -> _Piece:
    is_priced = bool(layout.amount_count(child.start, child.end))
    kind: tuple[Hashable, ...] = child.tag, child.classes.partition(" ")[0] if child.tag != "tr" else "", is_priced
    if not is_priced and child.end > child.start:
        is_cart = child.link is child and "cart" in meanings(layout.content.text(child)[:30])
        kind += bool(layout.image_count(child.start, child.end)), layout.objects[child.start].parent.path, is_cart
    return _Piece(child.start, kind, is_priced)


def _unclosed(layout: Layout, priced: dict[Separator, list[Separator]]) -> list[list[Block]]:
    """A template that forgets an end tag puts each card inside the one before."""
    inner = {
        parent: last
        for parent, children in priced.items()
        if (last := children[-1]).classes == parent.classes != "" and last.tag == parent.tag
        if layout.amount_count(parent.start, last.start)
    }
    groups = []
    for first in sorted(inner.keys() - set(inner.values()), key=lambda each: each.index):
        chain = [first]
        while chain[-1] in inner:
            chain.append(inner[chain[-1]])
        if len(chain) > 2:
            groups.append(_blocks(layout, first, [each.start for each in chain]))
    return groups


def _blocks(layout: Layout, parent: Separator, starts: list[int]) -> list[Block]:
    longest = max(end - start for start, end in pairwise(starts))
    ends = [*starts[1:], min(parent.end, starts[-1] + longest)]
    runs = [Block(start, end, parent, is_run=True) for start, end in zip(starts, ends, strict=True)]
    whole = [run for run in runs if layout.amount_count(run.start, run.end) and layout.name_count(run.start, run.end)]
    return whole if longest <= LARGEST_BLOCK and 2 * len(whole) > len(runs) else []
