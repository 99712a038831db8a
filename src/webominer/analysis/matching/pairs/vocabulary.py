"""What the offers themselves teach about words and shops."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from webominer.analysis.matching.pairs.records import Record


@dataclass(slots=True)
class Word:
    """The counts of one term or model code."""

    by_shop: dict[int, int] = field(default_factory=dict)
    """How many titles of each shop have it."""
    leads: int = 0
    """How often it starts a title or is a stated brand: the signs of a brand."""
    outcomes: tuple[float, ...] = (0, 0, 0, 0)
    """In how many matched pairs the partner lacks it and has it, and the same for pairs that are not matched."""
    separates: float = 0
    """In how many of its `uses` it tells a title from a nearly equal one of the same shop."""
    uses: float = 0


@dataclass
class Vocabulary:
    words: dict[str, Word] = field(default_factory=lambda: defaultdict(Word))
    shop_sizes: Counter[int] = field(default_factory=Counter)
    overlaps: dict[tuple[int, int], float] = field(default_factory=dict)
    """How many products each two shops have in common."""

    def count(self, records: Iterable[Record]) -> None:
        for record in records:
            shop = record.shop
            self.shop_sizes[shop] += 1
            for text in words_of(record):
                counts = self.words[text].by_shop
                counts[shop] = counts.get(shop, 0) + 1
            for text in {next(iter(record.parts.terms), ""), record.brand_key} & record.parts.terms.keys():
                self.words[text].leads += 1


def words_of(record: Record) -> set[str]:
    return {*record.parts.terms, *record.stated_terms, *record.codes}
