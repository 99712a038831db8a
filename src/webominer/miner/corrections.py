"""A user's corrections for one shop: for a field, a CSS selector or one example of its right value.

card = "li.result"

[price]
selector = ".with-tax"

[title]
example = "Halden 27 inch monitor"
"""

import tomllib
from dataclasses import dataclass, field

from webominer.errors import WebominerError
from webominer.formats.text import decode
from webominer.page.dom import Element

TEXT_FIELDS = ("title", "brand", "sku", "mpn", "gtin", "description", "seller")
AMOUNT_FIELDS = ("price", "old_price", "unit_price", "shipping")
FIELDS = (*TEXT_FIELDS, *AMOUNT_FIELDS, "url", "image", "rating", "review_count", "availability")


@dataclass(frozen=True, slots=True)
class Corrections:
    card: str | None = None
    """A selector for the cards themselves, where they are not found or too many are."""
    selectors: dict[str, str] = field(default_factory=dict)
    examples: dict[str, str] = field(default_factory=dict)


def read_corrections(text: str | bytes) -> Corrections:
    text = (text if isinstance(text, str) else decode(text)).removeprefix("\ufeff")
    try:
        entries = tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except tomllib.TOMLDecodeError as error:
        raise WebominerError(f"the corrections are not valid TOML: {error}") from None
    card = entries.pop("card", None)
    corrections = Corrections(None if card is None else _selector("card", card))
    for name, entry in entries.items():
        if name not in FIELDS:
            raise WebominerError(f"the corrections name {name!r}, which is none of: card, {', '.join(FIELDS)}")
        if not isinstance(entry, dict) or list(entry) not in (["selector"], ["example"]):
            raise WebominerError(f'the corrections need, under [{name}], either selector = "..." or example = "..."')
        if "selector" in entry:
            corrections.selectors[name] = _selector(name, entry["selector"])
        elif isinstance(entry["example"], str | int | float) and (example := " ".join(str(entry["example"]).split())):
            corrections.examples[name] = example
        else:
            raise WebominerError(f"the corrections' example for {name} must be a text or a number")
    return corrections


def _selector(name: str, selector: object) -> str:
    if isinstance(selector, dict) and list(selector) == ["selector"]:
        selector = selector["selector"]
    try:
        if not isinstance(selector, str):
            raise ValueError("it is not a text")
        Element("div").select(selector)
    except ValueError as error:
        raise WebominerError(f"the corrections' selector for {name} is not valid CSS: {error}") from None
    return selector
