"""The working behind one extraction, as plain data."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any

from webominer.automata import squeeze
from webominer.miner.candidates.card import Card
from webominer.miner.candidates.scoring import KINDS, weights_of
from webominer.miner.custom.proposals import Proposal, propose
from webominer.miner.explaining.records import Block, Field, Region
from webominer.miner.extraction import Reading, read_page
from webominer.miner.model import Weights, evidence, score
from webominer.miner.page import Page
from webominer.miner.regions.survey import Accepted
from webominer.miner.seeds import SEED_TYPES
from webominer.page.content import Content
from webominer.page.images import image_url
from webominer.page.objects import ContentObject, ImageObject, TextObject
from webominer.tuples import PRODUCT_FIELDS, Product

_LONGEST_LABEL = 80
_RIVALS = 2


@dataclass(slots=True)
class Explanation:
    page: Page
    content: Content
    regions: list[Region]
    """Those of products first, then the others in page order."""
    proposals: list[Proposal]

    def to_json(self) -> dict[str, Any]:
        about = ("url", "title", "kind", "next_url", "stated_total", "failure", "warnings")
        return {
            **{name: getattr(self.page, name) for name in about},
            "regions": [asdict(region) for region in self.regions],
            "proposals": [{"records": each.records, "rows": each.rows, "table": each.table} for each in self.proposals],
        }


def explain(html: bytes | str, url: str | None = None, **options: Any) -> Explanation:
    """Read a page as `extract` does, with the same options, and keep the working."""
    reading = read_page(html, url, **options)
    content, mined = reading.content, reading.page._mined()
    regions = list(_product_regions(reading))
    explained = [(block.start, block.end) for region in regions for block in region.blocks if block.path]
    explained += [(each.start, each.end) for each in mined.accepted if each.type not in ("text", "singleton")]
    accepted = enumerate(sorted(mined.accepted, key=lambda each: each.start), 1)
    # A user's records make one region. A menu or a form is a region by itself.
    for _, run in groupby(accepted, lambda each: each[0] if each[1].type in SEED_TYPES else each[1].type):
        members = list(run)
        first, last = members[0][1], members[-1][1]
        zone = "header" if first.start < mined.body[0] else "foot" if first.start >= mined.body[1] else "body"
        blocks = [_other_block(number, each, content) for number, each in members]
        regions.append(Region(first.type, first.detail, zone, first.start, last.end, blocks))
    return Explanation(reading.page, content, regions, propose(content, explained))


def _product_regions(reading: Reading) -> Iterator[Region]:
    numbered = enumerate(zip(reading.page.products, reading.cards, strict=True), 1)
    for path, run in groupby(numbered, lambda each: each[1][1].block.element.path if each[1][1] else None):
        blocks = [_product_block(number, product, card, reading.method.weights) for number, (product, card) in run]
        is_own = reading.page.kind == "detail" and blocks[0].number == 1
        detail = "from data alone" if path is None else "the page's own" if is_own else None
        yield Region("product", detail, "body", min(b.start for b in blocks), max(b.end for b in blocks), blocks)


def _product_block(number: int, product: Product, card: Card | None, weights: Weights) -> Block:
    values = {name: value for name in PRODUCT_FIELDS if (value := getattr(product, name)) is not None}
    shown = {name: str(value) for name, value in values.items() if value is not False and name != "confidence"}
    block = Block(f"product-{number}", product.title or "", 0, 0, None, None, [], number, product.confidence, [], shown)
    if card is not None:
        block.path, block.row = " ".join(card.chosen), card.row
        block.fields = [_product_field(card, role, weights) for role in card.chosen]
        block.evidence = evidence(card.features, weights[card.context])
        block.start, block.end = card.block.start, card.block.end
        if card.context != "card":
            block.start, block.end = min(each.start for each in block.fields), max(each.end for each in block.fields)
    return block


def _product_field(card: Card, role: str, weights: Weights) -> Field:
    """A card that follows another has the features of that one's candidates."""
    chosen, own = card.chosen[role], weights_of(card, role, weights)
    others = {each.text: each for each in card.candidates[KINDS[role]] if each.text != chosen.text}
    rivals = [(text, round(each.scores.get(role) or score(each.features, own), 2)) for text, each in others.items()]
    total = round(chosen.scores.get(role) or score(chosen.features, own), 2)
    why = evidence(chosen.features, own) if own else [(f"by rule ({', '.join(chosen.features)})", total)]
    rivals.sort(key=lambda pair: -pair[1])
    return Field(role, chosen.text, chosen.start, chosen.end, total, why, rivals[:_RIVALS])


def _other_block(number: int, accepted: Accepted, content: Content) -> Block:
    path, objects = accepted.path, content.objects
    fields = [
        Field(role, _describe(role, objects[index], content), index, index + 1)
        for role, index in zip(path.roles, path.indexes, strict=True)
        if accepted.start < accepted.end and index < len(objects)
    ]
    texts = (leaf.text for leaf in objects[accepted.start : accepted.end][:20] if type(leaf) is TextObject)
    label = " · ".join(texts) or next((field.text for field in fields if field.role in ("image", "field")), "")
    label = label if accepted.start < accepted.end else "from the page's JSON-LD"
    label = label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"
    return Block(f"block-{number}", label, accepted.start, accepted.end, squeeze(path.roles), path.row.name, fields)


def _describe(role: str, leaf: ContentObject, content: Content) -> str:
    if role == "link" and leaf.parent.link:
        return content.absolute(leaf.parent.link.element.attr("href")) or ""
    if type(leaf) is TextObject:
        return leaf.text
    if type(leaf) is ImageObject:
        return leaf.parent.element.attr("alt") or image_url(leaf, content) or ""
    return leaf.parent.element.attr("name") or leaf.parent.tag
