"""An offer's attributes, and where two offers' attributes conflict."""

import re
from collections.abc import Iterator, Mapping, Sequence
from math import isclose

from webominer.analysis.attributes.definitions import Attribute, Definitions, Value, read_definitions
from webominer.analysis.attributes.quantities import Quantity, plain, read_number
from webominer.analysis.words import key, subject, tokens

Attributes = dict[str, tuple[Value, ...]]

_PLACEHOLDERS = """
n/a, none, null, unknown, other, default, does not apply, not applicable, brand, brand name, no brand, no name, generic,
unbranded, my store, default vendor, markenlos, ohne marke, sans marque, générique, sin marca, genérico, genérica,
sem marca, senza marca, merkloos, bez marki, brak, markasız, diğer, нет бренда, без бренда,
ノーブランド, ノーブランド品, 其他, 无品牌, 기타"""
NO_VALUE = {"", *map(key, _PLACEHOLDERS.split(","))}
"""The keys of what shops write in a field that has no value."""

_LONGEST_TEXT = 500
_BARE_NUMBER = re.compile(r"\d{1,9}(?:[.,]\d{1,3})?")
_UNIT_IN_LABEL = re.compile(r"(.*?)\s*[(\[,]\s*(?:in |en )?([^()\[\],]+?)[)\]]?\s*:?")


def read_attributes(
    title: str | None,
    specifications: Mapping[str, str] | None = None,
    *,
    brand: str | None = None,
    model: str | None = None,
    condition: str | None = None,
    category: str = "",
    definitions: Definitions | None = None,
) -> Attributes:
    """Values by name. A field that the shop states beats its table, and the table beats the title."""
    definitions = definitions or read_definitions()
    found = _from_title(plain((title or "")[:_LONGEST_TEXT]), category, definitions)
    from_table: dict[str, list[Value]] = {}
    for label, text in (specifications or {}).items():
        for name, value in _from_row(label[:_LONGEST_TEXT], plain(text[:_LONGEST_TEXT]), definitions):
            from_table.setdefault(name, []).append(value)
    for name, values in from_table.items():
        # A table may give the storage alone where the title gives the memory too.
        if not set(values) <= set(found.get(name, ())):
            found[name] = values
    for name, stated in (("brand", brand), ("model", model), ("condition", condition)):
        if stated and key(stated) not in NO_VALUE:
            found[name] = [definitions[name].canonical(stated)]
    return {name: _with_implied(definitions[name], values) for name, values in found.items()}


def conflicts(left: Attributes, right: Attributes, definitions: Definitions | None = None) -> list[str]:
    """The attributes in which two offers cannot be one product.

    Texts conflict when none is shared. Numbers conflict when each side has one that the other lacks,
    so 8 GB with 128 GB conflicts with 8 GB with 256 GB, but not with 128 GB alone.
    """
    definitions = definitions or read_definitions()
    return [name for name in left if name in right and _conflict(definitions[name], left[name], right[name])]


def readings(text: str, definitions: Definitions) -> Iterator[tuple[Quantity, Attribute, float, float, bool]]:
    """Each way to read each quantity of a plain text: its attribute, value, unit's factor and need for context."""
    for quantity in definitions.scanner.scan(text):
        for unit in quantity.units:
            attribute = definitions[unit.attribute]
            value = attribute.convert(quantity.number, unit.factor)
            if value is not None and not _is_ignored(attribute, text, quantity.start, quantity.end):
                yield quantity, attribute, value, unit.factor, unit.needs_context


def _from_title(title: str, category: str, definitions: Definitions) -> dict[str, list[Value]]:
    words = tokens(title)
    context = words + tokens(category)
    measured: dict[str, list[tuple[float, float]]] = {}
    taken: list[Quantity] = []
    for quantity, attribute, value, factor, needs_context in readings(title, definitions):
        if quantity in taken[-1:] or attribute.unless.occur_in(subject(words) + context[len(words) :]):
            continue
        if not needs_context or attribute.context.occur_in(context):
            taken.append(quantity)
            measured.setdefault(attribute.name, []).append((factor, value))
    found = {name: _once_each(values) for name, values in measured.items()}
    for attribute in definitions.values():
        values = _from_patterns(attribute, title, taken) if attribute.patterns else []
        if attribute.name == "model":  # a brand's name may look like one, as Inno3D does
            values = [value for value in values if key(str(value)) not in definitions["brand"].by_key]
        if not attribute.is_number:
            values += _from_words(attribute, title, words, context)
        if values:
            found.setdefault(attribute.name, []).extend(values[:1] if attribute.name == "brand" else values)
    return found


def _once_each(measured: list[tuple[float, float]]) -> list[Value]:
    """One value for `24" (60 cm)`: that which needed no conversion."""
    kept: list[tuple[float, float]] = []
    for factor, value in sorted(measured, key=lambda it: it[0] != 1):
        if not any(factor != unit and isclose(value, other, rel_tol=0.04) for unit, other in kept):
            kept.append((factor, value))
    return [value for _, value in kept]


def _from_patterns(attribute: Attribute, title: str, quantities: list[Quantity]) -> list[Value]:
    values: list[Value] = []
    for pattern in attribute.patterns:
        for match in pattern.finditer(title):
            start, end = match.span(1)
            if not match[1] or any(it.start < end and start < it.end for it in quantities):
                continue
            if _is_ignored(attribute, title, start, end):
                continue
            value = _bare_number(attribute, match[1]) if attribute.is_number else attribute.canonical(match[1])
            if value is not None:
                values.append(value)
    return values


def _from_words(attribute: Attribute, title: str, words: list[str], context: list[str]) -> list[Value]:
    if not attribute.values.occur_in(words):
        return []
    for pattern in attribute.ignore:
        title, count = pattern.subn(" ", title)
        words = tokens(title) if count else words
    return [
        value
        for _, _, (value, needs_context) in attribute.values.find(
            subject(words) if attribute.name == "brand" else words
        )
        if not needs_context or attribute.context.occur_in(context)
    ]


def _from_row(label: str, text: str, definitions: Definitions) -> Iterator[tuple[str, Value]]:
    attribute = definitions.by_label.get(key(label))
    if attribute is None and (parts := _UNIT_IN_LABEL.fullmatch(label)):
        attribute = definitions.by_label.get(key(parts[1]))
        text = f"{text} {parts[2]}" if _BARE_NUMBER.fullmatch(text) else text
    if attribute is None:
        return
    # "Capacity" heads a bottle's volume as well as a disk's gigabytes: the unit tells which.
    found = [it for it in readings(text, definitions) if attribute.name in (it[1].name, "capacity")]
    if attribute.is_number and found:
        attribute = next((it[1] for it in found if it[1] is attribute), found[0][1])
        values = _once_each([(factor, value) for _, it, value, factor, _ in found if it is attribute])
    elif attribute.is_number:
        number = None if attribute.unit else _bare_number(attribute, text)
        values = [] if number is None else [number]
    elif attribute.name in ("brand", "model"):
        values = [attribute.canonical(text)] if key(text) not in NO_VALUE else []
    else:
        values = [value for _, _, (value, _) in attribute.values.find(tokens(text))]
        if not values and attribute.is_open and key(text):
            values = [attribute.canonical(text)]
    yield from ((attribute.name, value) for value in values)


def _bare_number(attribute: Attribute, text: str) -> float | None:
    return attribute.convert(read_number(text), 1) if _BARE_NUMBER.fullmatch(text) else None


def _is_ignored(attribute: Attribute, text: str, start: int, end: int) -> bool:
    return any(it.start() < end and start < it.end() for pattern in attribute.ignore for it in pattern.finditer(text))


def _with_implied(attribute: Attribute, values: list[Value]) -> tuple[Value, ...]:
    implied = [other for value in values if isinstance(value, str) for other in attribute.implies.get(value, ())]
    return tuple({key(it) if isinstance(it, str) else it: it for it in [*values, *implied]}.values())


def _conflict(attribute: Attribute, left: Sequence[Value], right: Sequence[Value]) -> bool:
    def same(one: Value, other: Value) -> bool:
        if isinstance(one, str) or isinstance(other, str):
            short, long = sorted((key(str(one)), key(str(other))), key=len)
            return short in long if attribute.name in ("brand", "model") else short == long
        return isclose(one, other, rel_tol=attribute.tolerance)

    left_shared = [any(same(one, other) for other in right) for one in left]
    if not attribute.is_number:
        return not any(left_shared)
    return not all(left_shared) and not all(any(same(one, other) for one in left) for other in right)
