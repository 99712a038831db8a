"""Specification files, in the bracketed syntax of the paper's Fig. 3. See docs/oem.md."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NoReturn

from webominer.errors import LimitError, WebominerError
from webominer.oem.matching import MatchPattern
from webominer.oem.model import ATOMIC_TYPES
from webominer.page.dom import parse
from webominer.patterns.data_files import DataFile, FilePath

SPECIFICATION_CHARACTERS = 1_000_000
PATTERN_CHARACTERS = 1_000
GROUP_DEPTH = 32

START = "start"
"""The page type of the rules that stand before any `Page type` heading."""

_FIELDS = {
    "extract": "extract",
    "select": "select|css",
    "attribute": "attribute",
    "add label": r"(?:add[ _]*)?label",
    "number of values": r"(?:num(?:ber)?|no)\.?[ _]*(?:of[ _]*)?values?|values",
    "page type": r"page[ _]*type",
    "type": r"(?:value[ _]*)?type",
}
_FIELD = re.compile(
    "(?:" + "|".join(f"({spelling})" for spelling in _FIELDS.values()) + r")\b ?[:：]? ?", re.IGNORECASE
)
_NUMBERED = re.compile(r"\d+[.:)]?(?: |$|(?=[][]))")
# A pattern or a selector may itself end in a bracket.
_CLOSING = re.compile(r"^(?!extract|select|css|#)([^][]*[^][ ]) ?]$", re.IGNORECASE)
_VALUE_TYPES = [name for name in ATOMIC_TYPES if name != "boolean"]


@dataclass(eq=False)
class Rule:
    line: int
    label: str | None = None
    """None on a link whose page continues this one."""
    pattern: MatchPattern | None = None
    selector: str | None = None
    attribute: str | None = None
    count: int | None = 1
    """The most values to take; None takes all."""
    type: str = "string"
    page_type: str | None = None
    rules: list[Rule] = field(default_factory=list)


class Specification:
    """The rules for each page type. Start pages are of the first."""

    def __init__(self, text: str, name: str = "the specification") -> None:
        if len(text) > SPECIFICATION_CHARACTERS:
            raise LimitError(f"{name} is longer than the limit of {SPECIFICATION_CHARACTERS:,} characters")
        self.text, self.name = text, name
        self._pages: dict[str, list[Rule]] = {}
        self._parse()
        self.page_types = list(self._pages)
        for _, _, rule in self._walk():
            if rule.page_type and self.page_types == [START]:
                rule.page_type = START  # as in Fig. 3, where the file is its own only page type
            elif rule.page_type and rule.page_type not in self._pages:
                self._fail(rule.line, f"there is no heading `Page type: {rule.page_type}` for this rule's pages")

    @classmethod
    def read(cls, path: FilePath) -> Specification:
        return cls(DataFile.read(path).text(), str(path))

    def _walk(self) -> Iterator[tuple[str, tuple[str, ...], Rule]]:
        """Each rule, with its page type and the labels down to it."""
        stack = [(page_type, tuple[str, ...](), r) for page_type, rules in self._pages.items() for r in rules][::-1]
        while stack:
            page_type, above, rule = stack.pop()
            labels = (*above, rule.label) if rule.label else above
            yield page_type, labels, rule
            stack += [(page_type, labels, inner) for inner in reversed(rule.rules)]

    def _parse(self) -> None:
        page_type = START
        open_rules: list[tuple[Rule, set[str]]] = []
        for number, line in self._lines():
            if line == "[":
                if len(open_rules) >= GROUP_DEPTH:
                    raise LimitError(f"{self.name}, line {number}: groups are nested deeper than {GROUP_DEPTH} levels")
                siblings = open_rules[-1][0].rules if open_rules else self._pages.setdefault(page_type, [])
                siblings.append(Rule(number))
                open_rules.append((siblings[-1], set()))
            elif line == "]":
                if not open_rules:
                    self._fail(number, "this ] closes nothing")
                self._check(*open_rules.pop())
            else:
                name, value = self._field(number, line)
                if open_rules:
                    self._set(*open_rules[-1], name, value, number)
                elif name != "page type":
                    self._fail(number, f"`{name}` belongs inside a rule's [ and ]")
                elif (page_type := value.casefold()) in self._pages:
                    self._fail(number, f"page type {value} already has its rules")
                else:
                    self._pages[page_type] = []
        if open_rules:
            self._fail(open_rules[-1][0].line, "this [ is never closed; its ] stands on a line of its own")
        if not any(self._pages.values()):
            self._fail(1, "there is no rule")

    def _lines(self) -> Iterator[tuple[int, str]]:
        for number, raw in enumerate(re.split(r"\r\n|\r|\n", self.text.removeprefix("\ufeff")), 1):
            line = " ".join(raw.split())
            if numbered := _NUMBERED.match(line):
                line = line[numbered.end() :]
            rest = line.lstrip("[ ")
            yield from [(number, "[")] * line.count("[", 0, len(line) - len(rest))
            line = rest
            closes = _CLOSING.search(line)
            line = line[: closes.end(1)] if closes else line
            if line.strip(".…") and not line.startswith("#"):
                yield number, line
            if closes:
                yield number, "]"

    def _field(self, number: int, line: str) -> tuple[str, str]:
        found = _FIELD.match(line)
        if found is None:
            word = line.partition(":")[0][:40].strip()
            close = difflib.get_close_matches(word.lower(), _FIELDS, 1)
            hint = f"did you mean `{close[0]}`?" if close else f"a line starts with one of: {', '.join(_FIELDS)}"
            self._fail(number, f"cannot read {word!r}; {hint}")
        name, value = list(_FIELDS)[(found.lastindex or 1) - 1], line[found.end() :]
        if not value:
            self._fail(number, f"`{name}` has no value")
        if len(value) > PATTERN_CHARACTERS:
            raise LimitError(f"{self.name}, line {number}: longer than the limit of {PATTERN_CHARACTERS:,} characters")
        return name, value

    def _set(self, rule: Rule, given: set[str], name: str, value: str, number: int) -> None:
        if name in given:
            self._fail(number, f"`{name}` is given twice in the rule of line {rule.line}; is a ] missing?")
        given.add(name)
        try:
            _set_field(rule, name, value)
        except (ValueError, RecursionError) as error:
            self._fail(number, str(error))

    def _check(self, rule: Rule, given: set[str]) -> None:
        faults = {
            "needs `extract` or `select`": not (rule.pattern or rule.selector or rule.rules),
            "repeats, so it or its first rule needs `extract`": rule.rules
            and rule.count != 1
            and not (rule.pattern or rule.selector or rule.rules[0].pattern),
            "needs `add label`": not (rule.label or rule.page_type),
            "has `attribute` but no `select`": rule.attribute and not rule.selector,
            "is a group, so it cannot have a type, attribute or page type": rule.rules
            and given & {"type", "attribute", "page type"},
            "is a link, so its type is url": rule.page_type and "type" in given and rule.type != "url",
        }
        for fault, is_present in faults.items():
            if is_present:
                self._fail(rule.line, f"this rule {fault}")
        if rule.page_type:
            rule.type = "url"

    def _fail(self, number: int, cause: str) -> NoReturn:
        raise WebominerError(f"{self.name}, line {number}: {cause}")


def _set_field(rule: Rule, name: str, value: str) -> None:
    word = value.strip('"“”') or value
    if name == "extract":
        rule.pattern = MatchPattern(value)
    elif name == "select":
        rule.selector = value
        parse("<p>").select(value)
    elif name == "attribute":
        rule.attribute = word.lower()
    elif name == "add label":
        rule.label = word
    elif name == "page type":
        rule.page_type = value.casefold()
    elif name == "type":
        rule.type = word.lower()
        if rule.type not in _VALUE_TYPES:
            raise ValueError(f"the type is one of {', '.join(_VALUE_TYPES)}, not {word!r}")
    elif word.lower() in ("*", "all", "many", "any", "n"):
        rule.count = None
    elif re.fullmatch("[1-9][0-9]{0,8}", word):
        rule.count = int(word)
    else:
        raise ValueError(f"the number of values is 1 or more, or `all`, not {word!r}")
