"""The labelled list pages, their scorer, and their folds."""

import gzip
import importlib
import json
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from webominer.miner.blocks.layout import Layout
from webominer.miner.listing.reading import read_layout
from webominer.page.dom import parse

SHARED = Path(__file__).resolve().parents[3] / "shared"
sys.path.insert(0, str(SHARED / "bench"))
scorer: Any = importlib.import_module("score")

FOLDS = 5
# Shops of one owner or one template, by the first word of their pages' names. A shared first word joins the rest.
SISTERS = (
    ("ldlc", "materielnet", "rueducommerce"),
    ("mercadolibre", "mercadolivre"),
    ("walmart", "samsclub"),
    ("taobao", "tmall"),
    ("daraz", "lazada"),
    ("mediamarkt", "saturn"),
)


@dataclass
class LabelledPage:
    name: str
    label: dict[str, Any]
    html: bytes
    layout: Layout

    @property
    def fold(self) -> int:
        first = self.name.removeprefix("none-").partition("-")[0]
        family = next((sisters[0] for sisters in SISTERS if first in sisters), first)
        return zlib.crc32(family.encode()) % FOLDS


def labelled(name: str, label: dict[str, Any], html: bytes) -> LabelledPage:
    label["shared"] = scorer.shared_places(label["products"])
    return LabelledPage(name, label, html, read_layout(parse(html), label["url"]))


def labelled_pages() -> list[LabelledPage]:
    return [
        labelled(path.stem, json.loads(path.read_bytes()), gzip.decompress(path.with_suffix(".html.gz").read_bytes()))
        for path in sorted((SHARED / "pages" / "list").glob("*.json"))
    ]
