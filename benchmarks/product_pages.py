"""Product pages' prices with and without their embedded data, and how far confidence can be trusted.

python benchmarks/product_pages.py [FOLDER]
"""

import gzip
import json
import re
import sys
from collections import Counter
from decimal import Decimal
from pathlib import Path

import webominer

DATA = re.compile(rb"(?is)<script.*?</script>|<meta[^>]*(?:property|itemprop)[^>]*>|\bitem(?:scope|prop|type)\b")
BANDS = (0.9, 0.7, 0.0)


def main(folder: Path) -> None:
    pages = [
        (json.loads(label.read_text(encoding="utf-8")), gzip.decompress(label.with_suffix(".html.gz").read_bytes()))
        for label in sorted(folder.glob("*.json"))
    ]
    for name, prepare in (("as saved", bytes), ("without data", lambda html: DATA.sub(b"", html))):
        found, right = Counter[float](), Counter[float]()
        for label, html in pages:
            page = webominer.extract(prepare(html), label["url"])
            if page.kind == "detail":
                product = page.products[0]
                band = next(band for band in BANDS if product.confidence >= band)
                found[band] += 1
                right[band] += product.price in ([Decimal(price) for price in label.get("price") or ()] or [None])
        bands = ", ".join(f"from {band}: {right[band]} of {found[band]}" for band in BANDS)
        print(f"{name}: {found.total()} of {len(pages)} recognised, {right.total()} prices as labelled ({bands})")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[2] / "shared/pages/detail")
