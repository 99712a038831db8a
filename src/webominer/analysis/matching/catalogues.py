"""Matching two catalogue files."""

import os
from collections.abc import Callable

from webominer.analysis.matching.pairs.records import Record
from webominer.analysis.matching.pairs.scoring import score_pairs
from webominer.analysis.matching.thresholds import CATALOGUE_MATCH
from webominer.errors import WebominerError
from webominer.garbage import collector_paused
from webominer.gtin import gtin_key
from webominer.output.rows import Rows
from webominer.sources.catalogue.reading import read_catalogue

File = str | os.PathLike[str]

COLUMNS = ("left_id", "right_id", "score", "left_title", "right_title", "reason")


def match_catalogues(left: File, right: File, *, min_score: float = CATALOGUE_MATCH) -> Rows:
    """The pairs that are one product, in the order of the files. A row with no id is named by its position, from 1."""
    warnings: list[str] = []
    with collector_paused():
        named = [*read_records(left, 0, warnings.append).items(), *read_records(right, 1, warnings.append).items()]
        pairs = score_pairs([record for _, record in named], is_one_to_one=False)
    rows = []
    for pair in pairs:
        if pair.score >= min_score:
            (left_id, one), (right_id, other) = named[pair.left], named[pair.right]
            rows.append(
                dict(zip(COLUMNS, (left_id, right_id, pair.score, one.title, other.title, pair.reason), strict=True))
            )
    return Rows(rows, COLUMNS, warnings=warnings)


def read_records(path: File, shop: int, warn: Callable[[str], None] | None = None) -> dict[str, Record]:
    products = read_catalogue(path, warn=warn)
    if products and not any(product.title or product.gtin or product.mpn for product in products):
        raise WebominerError(f"{path}: no row has a title, a GTIN or a model, so there is nothing to match by")
    unnamed = "row " if any(product.sku for product in products) else ""
    return {
        product.sku or f"{unnamed}{position}": Record(
            shop=shop,
            title=product.title or "",
            brand=product.brand or "",
            model=product.mpn or "",
            gtin=gtin_key(product.gtin or "") or "",
            description=product.description or "",
            condition=product.condition or "",
            price=float(product.price or 0),
            currency=product.currency or "",
        )
        for position, product in enumerate(products, 1)
    }
