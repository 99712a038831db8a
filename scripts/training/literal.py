"""The paper's method as printed, for comparison: no scores and no skips.

A block in the body zone is a product when its leaves, each with the role that its kind suggests, spell one of the
ten schemas. Its region needs three. Amounts are joined as the product joins them, which favours this baseline.
"""

from webominer.automata import Decoder
from webominer.miner.blocks.layout import Layout
from webominer.miner.seeds import seed
from webominer.page.objects import ImageObject, Separator, TextObject
from webominer.tuples import Product


def literal_products(layout: Layout) -> list[Product]:
    table = seed("product")
    decoder = Decoder(table.automaton.only("paper", skips=False))
    products = []
    for region in layout.content.separators:
        if region.zone == "body" and len(region.children) >= table.minimum:
            found = [product for block in region.children if (product := _read(layout, block, decoder))]
            products += found if len(found) >= table.minimum else []
    return products


def _read(layout: Layout, block: Separator, decoder: Decoder) -> Product | None:
    amounts = layout.amounts_in(block.start, block.end)
    if len(amounts) != 1:
        return None
    entries = []
    for at, leaf in enumerate(layout.objects[block.start : block.end], block.start):
        if at == amounts[0].start:
            entries.append((at, {"price": 1.0}))
        elif type(leaf) is ImageObject:
            entries.append((at, {"image": 1.0}))
        elif type(leaf) is TextObject and not amounts[0].start < at < amounts[0].end:
            entries.append((at, dict.fromkeys(("title", "brand", "number"), 1.0)))
    path = decoder.decode(entries)
    title = layout.objects[path.first("title") or 0] if path else None
    return Product(title=title.text, price=amounts[0].value) if type(title) is TextObject else None
