"""An offer as the matcher reads it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from webominer.analysis.attributes import Attributes, Definitions, read_attributes, read_definitions
from webominer.analysis.matching.pairs.titles import Title, is_code, letters_of, read_title, terms_of, tidy

_MEASURED_MANY_WAYS = ("weight", "length")
"""One shop's table gives them with the box, and another's without."""
_TIMES = re.compile(r"\d ?x ?\d|g\w? ?x ?\d", re.IGNORECASE)


@dataclass(kw_only=True, eq=False)
class Record:
    shop: int
    title: str
    brand: str = ""
    model: str = ""
    gtin: str = ""
    """As `gtin.gtin_key` gives it."""
    description: str = ""
    condition: str = ""
    seller: str = ""
    gone: bool = False
    price: float = 0.0
    currency: str = ""
    specifications: Mapping[str, str] = field(default_factory=dict)
    definitions: Definitions = field(default_factory=read_definitions)

    @cached_property
    def _text(self) -> str:
        return tidy(self.title)

    @cached_property
    def attributes(self) -> Attributes:
        found = read_attributes(self._text, brand=self.brand, condition=self.condition, definitions=self.definitions)
        if self.specifications:
            tabled = read_attributes(None, self.specifications, definitions=self.definitions)
            found = {name: value for name, value in tabled.items() if name not in _MEASURED_MANY_WAYS} | found
        if len(found.get("weight", ())) == len(found.get("pack_count", ())) == 1 and _TIMES.search(self._text):
            # Another shop gives "4 x 125 g" as "500 g".
            found["weight"] += (float(found["weight"][0]) * float(found["pack_count"][0]),)
        return found

    @cached_property
    def parts(self) -> Title:
        return read_title(self._text, self.attributes, self.definitions)

    @cached_property
    def model_key(self) -> str:
        return letters_of(self.model)

    @cached_property
    def brand_key(self) -> str:
        """The brand that the shop states, else a well-known one in the title."""
        return letters_of(str(self.attributes.get("brand", ("",))[0]))

    @cached_property
    def stated_terms(self) -> list[str]:
        """The terms that the title lacks of the brand and model fields, and of a multipack's whole weight."""
        stated = terms_of(f"{self.brand} {self.model}") if self.brand or self.model else []
        stated += [f"{weight:.10g}" for weight in self.attributes.get("weight", ())[1:]]
        return [term for term in dict.fromkeys(stated) if term not in self.parts.terms]

    @cached_property
    def codes(self) -> list[str]:
        stated = [self.model_key] if is_code(self.model_key) else []
        return [code for code in dict.fromkeys(stated + self.parts.codes) if code != self.brand_key]

    @cached_property
    def letters(self) -> str:
        """The title, brand and model without spaces and marks."""
        return f"{self.parts.letters} {self.brand_key} {self.model_key}"

    @cached_property
    def identity(self) -> tuple[object, ...]:
        """Equal for offers that nothing but shop and price tells apart."""
        return self.letters, *self.parts.terms, self.gtin, *sorted(self.attributes.items())
