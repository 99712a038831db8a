"""The labelled pages, their scorer, their folds, and short lists cut from them."""

import gzip
import importlib
import json
import sys
import tarfile
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from webominer.miner.extraction import read_page

SHARED = Path(__file__).resolve().parents[3] / "shared"
sys.path.insert(0, str(SHARED / "bench"))
scorer: Any = importlib.import_module("score")

WRITTEN = Path(__file__).with_name("written_pages.tar.xz")
FOLDS = 5
# Shops of one owner or one template, by the first word of their pages' names. A shared first word joins the rest.
SISTERS = (
    ("ldlc", "materielnet", "rueducommerce"),
    ("mercadolibre", "mercadolivre"),
    ("walmart", "samsclub"),
    ("taobao", "tmall"),
    ("daraz", "lazada"),
    ("mediamarkt", "saturn"),
    ("zara", "zarahome", "massimodutti"),
)
DISPUTED = ("agem-", "paris-")
"""Pages whose labelled price is without tax, or has a thousands mark read as a decimal one. They teach nothing."""


@dataclass
class LabelledPage:
    name: str
    kind: str
    """Either "list" or "detail". A page with no products is an empty list."""
    label: dict[str, Any]
    html: bytes
    origin: str = "real"
    """Or "cut" from a real list, a real page "disguised", "written" by a model, or "invented" by a generator."""

    def __post_init__(self) -> None:
        self.label["shared"] = scorer.shared_places(self.label.get("products", []))

    @property
    def site(self) -> int:
        first = self.name.removeprefix("none-").partition("-")[0]
        return zlib.crc32(next((sisters[0] for sisters in SISTERS if first in sisters), first).encode())

    @property
    def fold(self) -> int:
        return self.site % FOLDS


def labelled_pages() -> list[LabelledPage]:
    return [
        LabelledPage(
            path.stem, kind, json.loads(path.read_bytes()), gzip.decompress(path.with_suffix(".html.gz").read_bytes())
        )
        for kind in ("list", "detail")
        for path in sorted((SHARED / "pages" / kind).glob("*.json"))
    ]


def written_pages() -> list[LabelledPage]:
    """Whole pages of invented shops, model-written and model-labelled. A name's first word is that of its batch."""
    with tarfile.open(WRITTEN) as archive:
        files = {Path(member.name): file.read() for member in archive if (file := archive.extractfile(member))}
    return [
        LabelledPage(path.stem, path.parent.name, json.loads(label), files[path.with_suffix(".html")], "written")
        for path, label in files.items()
        if path.suffix == ".json"
    ]


def cut_short(page: LabelledPage) -> LabelledPage | None:
    """The list with only one or two of its cards left, as a narrow search or a last page would show it."""
    gold = page.label.get("products", [])
    if len(gold) < 3:
        return None
    reading = read_page(page.html, page.label["url"])
    pairs = scorer.pair_up(reading.page.products, gold, page.label["shared"])
    cards = [(card, gold[pairs[at]]) for at in sorted(pairs) if (card := reading.cards[at]) and not card.block.is_run]
    kept = [pair for pair in cards if pair[1].get("price")][: 1 + zlib.crc32(page.name.encode()) % 2]
    if len(cards) < len(gold) or not kept:
        return None
    document = reading.content.document
    for element in (*(pair[0].block.element.element for pair in cards if pair not in kept), *document.select("script")):
        element.extract()
    left = read_page(html := document.serialize().encode(), page.label["url"]).page.products
    titles = [title for _, product in cards for title in product["title"]]
    if sum(product.title in titles for product in left) > len(kept):  # The page has its cards twice.
        return None
    return replace(page, label=page.label | {"products": [product for _, product in kept]}, html=html, origin="cut")
