"""An explanation as lines of text."""

from collections import Counter
from collections.abc import Container, Iterator
from textwrap import shorten

from webominer.miner.explaining.explanation import Explanation
from webominer.miner.explaining.records import Block, Region
from webominer.miner.explaining.report import in_words, rivals_in_words

_EACH_KIND = 2


def report_lines(explanation: Explanation, numbers: Container[int], every_tuple: bool = False) -> Iterator[str]:
    """The evidence is given for the products with these numbers."""
    page = explanation.page
    yield from filter(None, (page.title, page.url))
    stated = f" of a stated {page.stated_total:,}" if page.stated_total else ""
    yield f"Kind: {page.kind}. Products: {len(page.products)}{stated}. Next page: {page.next_url or 'none'}"
    yield from (f"Warning: {warning}" for warning in page.warnings)
    products = [region for region in explanation.regions if region.type == "product"]
    for region in products:
        yield from _product_region(region)
    for block in (block for region in products for block in region.blocks if block.number in numbers):
        yield from _product(block)
    yield from _others([region for region in explanation.regions if region.type != "product"], every_tuple)
    for proposal in explanation.proposals:
        yield from ("", f"No automaton accepts a group of {proposal.records} records. Proposed rows:")
        yield from (f"  {row}" for row in proposal.rows)
    if explanation.proposals:
        yield "--propose prints the first group's pattern table."


def _product_region(region: Region) -> Iterator[str]:
    yield from ("", f"Products: {region.detail}" if region.detail else f"Data region: {len(region.blocks)} × product")
    for block in region.blocks:
        price = f"{block.values.get('price', '-')} {block.values.get('currency', '')}"
        path = f"  {block.path}" if block.path else ""
        yield f"{block.number:>4}  {_cut(block.label, 44):44} {price:>14}  {block.confidence:.2f}{path}"


def _product(block: Block) -> Iterator[str]:
    yield from ("", f"Product {block.number}: {block.label}")
    if block.path:
        yield f'  accepting path: {block.path} (row "{block.row}"), over objects {block.start} to {block.end - 1}'
    for field in block.fields:
        yield f"  {field.role:10} {_cut(field.text, 90)}".rstrip()
        if field.score is not None:
            yield f"{'':13}{field.score:+.1f}: {in_words(field.evidence)}"
        if field.rivals:
            yield f"{'':13}passed over: {rivals_in_words(field)}"
    if block.evidence:
        yield f"  {'card' if block.path else 'page':10} {in_words(block.evidence)}"
    yield "  extracted:"
    yield from (f"    {name:14}{_cut(value, 100)}" for name, value in block.values.items())


def _others(regions: list[Region], every_tuple: bool) -> Iterator[str]:
    kinds = [(f"{r.type}: {r.detail}" if r.detail else r.type, r.zone, block) for r in regions for block in r.blocks]
    counts = Counter(kind for kind, _, _ in kinds)
    shown: Counter[str] = Counter()
    if kinds:
        yield from ("", "Other blocks: " + ", ".join(f"{count} {kind.split()[-1]}" for kind, count in counts.items()))
    for kind, zone, block in kinds:
        shown[kind] += 1
        if every_tuple or shown[kind] <= _EACH_KIND:
            yield f"  {kind:17} {zone:7}{_cut(block.path or '', 30):31}{_cut(block.label, 50)}".rstrip()
    if not every_tuple and max(counts.values(), default=0) > _EACH_KIND:
        yield "  --all lists the rest."


def _cut(text: str, width: int) -> str:
    short = shorten(text, width, placeholder="…")
    return short if len(short) > width // 2 or len(text) <= width else f"{text[: width - 1]}…"
