"""Fit the weights that read list pages, on all the labelled pages in ../shared, and write them into the package."""

import json
from pathlib import Path

from listing_training.corpus import labelled_pages
from listing_training.fitting import Trainer

WEIGHTS = Path(__file__).resolve().parents[1] / "src" / "webominer" / "miner" / "data" / "weights.json"

if __name__ == "__main__":
    pages = labelled_pages()
    trainer = Trainer(pages)
    weights = {**trainer.train(pages).weights, "confidence": trainer.train_folds(pages)[1]}
    WEIGHTS.write_text(json.dumps(weights, indent=1, sort_keys=True) + "\n", encoding="utf-8")
    print(f"{sum(map(len, weights.values()))} weights from {len(pages)} pages")
