"""What each attribute is: data/attributes.toml, extended by a user's file of the same form."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Any

from webominer.analysis.attributes.quantities import Scanner, Unit
from webominer.analysis.words import Phrases, key, tokens
from webominer.errors import WebominerError

Value = float | str

_BUILT_IN = Path(__file__).parent.parent / "data" / "attributes.toml"
_LONGEST_VALUE = 60
_AROUND_BRAND = re.compile(
    r"^(?:by |(?:brand|marke|marque|marca|бренд) ?: ?|visit the (?=.+ store$))|[®™]"
    r"|(?<!^my),? (?:official store|store|(?-i:USA?|UK|EU)|inc|llc|ltd|gmbh|corp|co\.,? ltd)\.?$",
    re.IGNORECASE,
)
_RESERVED = ("category", "shop", "currency", "availability", "day", "week", "month", "quarter", "year", "offers")
_WORD_LISTS = ("labels", "context", "unless", "patterns", "ignore", "suffixes")
_WORD_TABLES = ("units", "context_units", "values", "context_values", "implies")
_SETTINGS: dict[str, Any] = {"type": str, "unit": str, "tolerance": int | float, "whole": bool, "range": list}


class Attribute:
    """One table of the definitions. docs/attributes.md explains the keys."""

    def __init__(self, name: str, table: dict[str, Any]) -> None:
        self.name = name
        self.unit: str = table.get("unit", "")
        self.is_number: bool = table.get("type", "number" if self.unit else "text") == "number"
        self.tolerance: float = table.get("tolerance", 0)
        self.prefers_whole: bool = table.get("whole", False)
        self.low, self.high = map(float, table.get("range", (0, 1e12)))
        self.labels: list[str] = [name, *table.get("labels", ())]
        self.context = Phrases((word, True) for word in table.get("context", ()))
        self.unless = Phrases((word, True) for word in table.get("unless", ()))
        self._suffixes = re.compile(f"(?:{'|'.join(re.escape(key(word)) for word in table.get('suffixes', ()))})+")
        self.patterns = [re.compile(pattern, re.IGNORECASE) for pattern in table.get("patterns", ())]
        self.ignore = [re.compile(pattern, re.IGNORECASE) for pattern in table.get("ignore", ())]
        self.implies: dict[str, list[str]] = table.get("implies", {})
        self.units = [
            Unit(name, spelling, float(factor), needs_context=group == "context_units")
            for group in ("units", "context_units")
            for factor, spellings in table.get(group, {}).items()
            for spelling in spellings
        ]
        if self.unit and all(unit.spelling != self.unit.lower() for unit in self.units):
            self.units.append(Unit(name, self.unit.lower(), 1.0, needs_context=False))
        spelled = [
            (spelling, (value, group == "context_values"))
            for group in ("values", "context_values")
            for value, spellings in table.get(group, {}).items()
            for spelling in spellings or [value]
        ]
        self.values = Phrases(spelled)
        self.is_open = not spelled
        self.by_key: dict[str, str] = {
            key(text): value for spelling, (value, _) in spelled for text in (spelling, value)
        }

    def canonical(self, text: str) -> str:
        """The defined value that `text` spells, else `text` made tidy."""
        tidy = " ".join(text.split())[:_LONGEST_VALUE]
        if self.name == "model":
            return tidy.upper()
        if self.name == "brand":
            tidy = _AROUND_BRAND.sub("", tidy)
        words = tokens(tidy)
        for start, end, (value, _) in self.values.find(words):
            if not start and self._suffixes.fullmatch("".join(words[end:]).replace("".join(words[:end]), "")):
                return str(value)
        return self.by_key.get("".join(words), tidy)

    def show(self, value: Value) -> str:
        return value if isinstance(value, str) else f"{value:.10g} {self.unit}".strip()

    def convert(self, number: float, factor: float) -> float | None:
        """The number in this attribute's unit, so rounded that 43,2 cm equals 17 in. None if out of range."""
        value = float(f"{number * factor:.10g}")
        if factor != 1 and value != float(f"{value:.4g}"):
            is_rough = self.prefers_whole and number.is_integer()
            near_whole = abs(value - round(value)) <= self.tolerance * value
            value = float(round(value) if is_rough and near_whole else f"{value:.3g}")
        return value if value > 0 and self.low <= value <= self.high else None


class Definitions(dict[str, Attribute]):
    __hash__ = object.__hash__  # type: ignore[assignment]  # so that what is worked out from them can be cached

    def __init__(self, attributes: list[Attribute]) -> None:
        super().__init__((attribute.name, attribute) for attribute in attributes)
        self.scanner = Scanner([unit for attribute in attributes for unit in attribute.units])
        self.by_label = {key(label): attribute for attribute in attributes for label in attribute.labels}


@lru_cache(maxsize=8)
def read_definitions(extension: str = "") -> Definitions:
    """The built-in definitions, with those of a user's TOML text added."""
    tables = tomllib.loads(_BUILT_IN.read_text(encoding="utf-8"))
    try:
        added = tomllib.loads(extension)
    except tomllib.TOMLDecodeError as error:
        raise WebominerError(f"the attribute definitions are not valid TOML: {error}") from error
    for name, table in added.items():
        _check(name, table)
        built_in = tables.get(name, table)
        if any(table[it] != built_in.get(it) for it in ("unit", "type") if it in table):
            raise WebominerError(f"attribute {name} is built in, and keeps its unit and type; choose another name")
        tables[name] = _merged(tables.get(name, {}), table)
    # An earlier attribute has the first claim to a number, and the user's come first.
    order = [*(name for name in added if name not in read_definitions()), *tables] if added else tables
    return Definitions([_attribute(name, tables[name]) for name in dict.fromkeys(order)])


def _attribute(name: str, table: dict[str, Any]) -> Attribute:
    try:
        attribute = Attribute(name, table)
    except re.error as error:
        raise WebominerError(f"attribute {name}: bad pattern {error.pattern!r}: {error}") from error
    except (TypeError, ValueError) as error:
        raise WebominerError(
            f'attribute {name}: range must be two numbers, and each key of units a factor such as "0.5"'
        ) from error
    if any(pattern.groups != 1 for pattern in attribute.patterns):
        raise WebominerError(f"attribute {name}: a pattern needs exactly one (group), around the value")
    return attribute


def _merged(built_in: Any, added: Any, name: str = "") -> Any:
    if isinstance(built_in, dict):
        return built_in | {it: _merged(built_in.get(it), value, it) for it, value in added.items()}
    if isinstance(built_in, list) and name != "range":
        return (built_in or [name]) + added
    return added


def _check(name: str, table: object) -> None:
    if not isinstance(table, dict) or not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise WebominerError(f"{name!r} is no attribute: start each with a lower-case name, such as [refresh_rate]")
    if name in _RESERVED:
        raise WebominerError(f"{name} already names something to group or filter by; choose another name")
    for setting, value in table.items():
        if setting in _WORD_LISTS:
            is_right, wanted = _is_texts(value), "a list of texts"
        elif setting in _WORD_TABLES:
            is_right = isinstance(value, dict) and all(map(_is_texts, value.values()))
            wanted = "a table of lists of texts (put a key with a dot in quotes)"
        elif setting == "type":
            is_right, wanted = value in ("number", "text"), '"number" or "text"'
        elif setting in _SETTINGS:
            is_right, wanted = isinstance(value, _SETTINGS[setting]), "of another type"
        else:
            known = ", ".join([*_SETTINGS, *_WORD_LISTS, *_WORD_TABLES])
            raise WebominerError(f"attribute {name}: unknown key {setting!r}; the keys are {known}")
        if not is_right:
            raise WebominerError(f"attribute {name}: {setting} must be {wanted}")


def _is_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(text, str) and text for text in value)
