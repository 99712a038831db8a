"""Fit the extractor's weights on the pages in ../shared and on invented ones, and write them into the package."""

import json
from pathlib import Path

from training.rounds import train, training_pages

WEIGHTS = Path(__file__).resolve().parents[1] / "src" / "webominer" / "miner" / "data" / "weights.json"

if __name__ == "__main__":
    pages = training_pages()
    weights = train(pages)[-1]
    WEIGHTS.write_text(json.dumps(weights, indent=1, sort_keys=True) + "\n", encoding="utf-8")
    print(f"{sum(map(len, weights.values()))} weights from {len(pages)} pages")
