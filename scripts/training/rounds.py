"""Rounds of reading and fitting. Each page is read with weights that never saw its site.

Later stages, such as the confidence, thereby learn from the errors that earlier ones make on a new shop.
"""

import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any

from training.corpus import FOLDS, LabelledPage, cut_short, labelled_pages, scorer, written_pages
from training.disguise import disguised
from training.examples import Choice, examples_of
from training.field_examples import field_examples
from training.fitting import PRIORS, fit_tables
from training.invented import invented_pages
from webominer.automata import Decoder
from webominer.miner.extraction import read_page
from webominer.miner.method import Method
from webominer.miner.model import Weights, with_offsets
from webominer.miner.seeds import seed

ROUNDS = 3
WORTH = {"real": 1.0, "written": 0.75, "cut": 0.4, "disguised": 0.3, "invented": 0.25}


@dataclass
class Result:
    page: LabelledPage
    found: Any
    examples: list[tuple[str, Choice]]


def training_pages() -> list[LabelledPage]:
    pages = labelled_pages()
    with ProcessPoolExecutor() as pool:
        derived = [page for derive in (cut_short, disguised) for page in pool.map(derive, pages, chunksize=8) if page]
    return [*pages, *derived, *written_pages(), *invented_pages()]


def read_all(pages: Sequence[LabelledPage], folds: Sequence[Weights], **changes: Any) -> list[Result]:
    with ProcessPoolExecutor() as pool:
        jobs = ((page, folds[page.fold], changes) for page in pages)
        return [Result(page, *read) for page, read in zip(pages, pool.map(_read, jobs, chunksize=8), strict=True)]


def _read(job: tuple[LabelledPage, Weights, dict[str, Any]]) -> tuple[Any, list[tuple[str, Choice]]]:
    page, weights, changes = job
    if "rows" in changes:  # A decoder cannot be sent to a worker.
        changes = {"decoder": Decoder(seed("product").automaton.only(changes["rows"]))}
    reading = read_page(page.html, page.label["url"], method=Method(with_offsets(weights), **changes))
    found = SimpleNamespace(kind=reading.page.kind, products=reading.page.products, next_url=reading.page.next_url)
    return found, [*examples_of(page, reading), *field_examples(page, reading)]


def refit(results: Sequence[Result]) -> list[Weights]:
    """For each fold, the weights fitted without it; last, those fitted on every page."""
    examples = (
        (
            -1 if each.page.origin == "invented" else each.page.fold,
            table,
            replace(x, weight=x.weight * WORTH[each.page.origin]),
        )
        for each in results
        for table, x in each.examples
        # Invented shops do not show how often real ones are misread.
        if table != "confidence" or each.page.origin not in ("invented", "written")
    )
    return fit_tables(examples, [*range(FOLDS), None])


def train(pages: Sequence[LabelledPage]) -> list[Weights]:
    folds = [PRIORS] * FOLDS
    for _ in range(ROUNDS):
        folds = refit(read_all(pages, folds))
    return folds


def figures(results: Sequence[Result], verbose: int = 0) -> dict[str, float]:
    def pages(kind: str) -> Iterator[tuple[str, dict[str, Any], list[Any], Any]]:
        return ((x.page.name, x.page.label, x.found.products, x.found) for x in results if x.page.kind == kind)

    run = SimpleNamespace(pages=pages, say=lambda level, line: level <= verbose and print(line, file=sys.stderr))
    return dict(scorer.score_lists(run) | scorer.score_details(run))
