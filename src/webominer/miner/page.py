"""What `extract` returns."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from webominer.output.rows import Answer, Row
from webominer.tuples import PRODUCT_FIELDS, Product, Provenance

if TYPE_CHECKING:
    from webominer.miner.regions import tuples
    from webominer.miner.regions.mining import Regions


class Products(Answer[Product]):
    """A list of products that converts to a data frame."""

    def _names(self) -> list[str]:
        return list(PRODUCT_FIELDS)

    def _rows(self) -> Iterator[Row]:
        return ({name: getattr(product, name) for name in PRODUCT_FIELDS} for product in self)


@dataclass(kw_only=True)
class Page:
    """A page's tuples. Those other than products are worked out when one of them is first asked for."""

    kind: str
    """One of "list", "detail" and "other"."""
    products: list[Product]
    """In page order, each once. On a detail page, the page's own product comes first."""
    provenances: list[Provenance] = field(default_factory=list, repr=False)
    """How each of the products was read."""
    url: str | None = None
    title: str | None = None
    language: str | None = None
    next_url: str | None = None
    warnings: list[str] = field(default_factory=list)
    failure: str | None = None
    """Why the page is not what its address stands for: "empty", "bot_check", "maintenance" or "needs_browser"."""
    cut_short: bool = False
    """Whether a limit was reached, so that some of the page's products may be missing. A warning names the limit."""
    loads_more: bool = False
    """Whether the list goes on behind a "Load more" button, with no address to follow."""
    not_found: bool = False
    """Whether the page says that it does not exist, whatever its HTTP status was. Its kind is then "other"."""
    wrapper: dict[str, Any] | None = field(default=None, repr=False)
    """What is now known of the shop's layout, as JSON. Pass it to `extract` with the shop's next page."""
    drifted: bool = False
    """Whether the page's list is laid out unlike those that the given wrapper knew."""
    _regions: Regions | Callable[[], Regions] = field(repr=False, compare=False)

    def __post_init__(self) -> None:
        self.products = Products(self.products)

    @property
    def stated_total(self) -> int | None:
        """How many products the page says that its whole listing has."""
        return self._mined().stated_total if self.kind == "list" else None

    @property
    def lists(self) -> list[tuples.List]:
        return self._mined().lists

    @property
    def forms(self) -> list[tuples.Form]:
        return self._mined().forms

    @property
    def texts(self) -> list[tuples.Text]:
        return self._mined().texts

    @property
    def noise(self) -> list[tuples.Noise]:
        return self._mined().noise

    @property
    def singletons(self) -> list[tuples.Singleton]:
        return self._mined().singletons

    @property
    def structures(self) -> list[tuples.Structure]:
        return self._mined().structures

    @property
    def custom(self) -> list[tuples.CustomTuple]:
        """The tuples of the user's own pattern tables."""
        return self._mined().custom

    def _mined(self) -> Regions:
        if callable(self._regions):
            self._regions = self._regions()
        return self._regions

    def __getstate__(self) -> dict[str, Any]:
        self._mined()
        return self.__dict__
