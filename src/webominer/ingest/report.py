"""What a load did."""

import os
from dataclasses import dataclass, field

from webominer.output.text import counted
from webominer.sources.catalogue.report import CatalogueReport

_CHANGES = {"new": "new", "price": "repriced", "stock": "in or out of stock", "gone": "gone", "back": "back"}


@dataclass(slots=True, kw_only=True)
class LoadReport:
    pages: int = 0
    """Snapshots stored. A catalogue counts as one."""
    known: int = 0
    """Snapshots that were already stored, and were left alone."""
    products: int = 0
    """Observations stored."""
    shops: list[str] = field(default_factory=list)
    changes: dict[str, int] = field(default_factory=dict)
    """How many more changes of each kind the history now has."""
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    """Each file or page that could not be read, with the reason."""
    tuples: dict[str, int] = field(default_factory=dict)
    """How many tuples of each of the user's own types were found."""
    costs: int = 0
    """Offers that got their cost from a file with no prices."""
    without_currency: int = 0
    """Prices in catalogues that have no currency, and so are compared with no other shop's."""
    catalogues: list[CatalogueReport] = field(default_factory=list)
    """How each catalogue was read."""

    def _add(self, part: "LoadReport") -> None:
        """Take in the report on one piece of a load, apart from its warnings and changes."""
        self.pages += part.pages
        self.known += part.known
        self.products += part.products
        self.failures += part.failures
        self.shops = sorted({*self.shops, *part.shops})
        self.tuples |= {name: self.tuples.get(name, 0) + count for name, count in part.tuples.items()}

    def summary(self) -> str:
        """A few sentences for the user."""
        parts = []
        is_mixed = len(self.catalogues) < self.pages + self.known
        noun = "page" if not self.catalogues else "source" if is_mixed else "catalogue"
        if self.pages or not (self.known or self.costs):
            shops = self.shops[0] if len(self.shops) == 1 else counted(len(self.shops), "shop")
            found = [counted(count, f"{name} tuple") for name, count in self.tuples.items()]
            found = [counted(self.products, "product"), *found] if self.products or not found else found
            stored = f"Stored {counted(self.pages, noun)} with {' and '.join(found)} from {shops}."
            parts.append(stored if self.pages else "Nothing was stored.")
        if self.costs:
            parts.append(f"Stored the costs of {counted(self.costs, 'offer')}.")
        if self.known:
            parts.append(f"{counted(self.known, noun)} had been stored before.")
        if changes := [f"{self.changes[kind]:,} {label}" for kind, label in _CHANGES.items() if kind in self.changes]:
            parts.append(f"Offers: {', '.join(changes)}.")
        if self.without_currency:
            parts.append(f"No currency is known for {counted(self.without_currency, 'price')}; give --currency.")
        if self.failures:
            parts.append(f"{counted(len(self.failures), 'source')} could not be read.")
        return " ".join(parts)


def with_short_paths(report: LoadReport) -> LoadReport:
    """The warehouse keeps whole paths. Messages are easier to read without the working folder."""
    here = os.path.join(os.getcwd(), "")
    if len(here) > 1:
        report.warnings = [text.replace(here, "") for text in report.warnings]
        report.failures = [text.replace(here, "") for text in report.failures]
        for catalogue in report.catalogues:
            catalogue.source = catalogue.source.removeprefix(here)
    return report
