"""Path queries: labels joined by dots, with wildcards."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from functools import cache
from typing import TYPE_CHECKING

from webominer.errors import UsageError

if TYPE_CHECKING:
    from webominer.oem.model import Graph, Object

_STEP = re.compile(r'("(?:[^"\\]|\\.)*"|[^."]+)(?:\.(?!\Z)|\Z)')
_PLAIN_LABEL = re.compile(r"[\w@#$:/-]+")


def select(graph: Graph, path: str) -> list[Object]:
    objects = [graph.root]
    for position, step in enumerate(_steps(path)):
        if position == 0 and re.fullmatch(r"&[0-9]{1,18}", step):
            objects = graph.objects[int(step[1:]) :][:1]
        elif step == "**":
            objects = _descendants(objects)
        else:
            fits = _label_test(step)
            objects = list(dict.fromkeys(child for parent in objects for label, child in parent.edges if fits(label)))
    return objects


def path_text(labels: Iterable[str]) -> str:
    return ".".join(
        label if _PLAIN_LABEL.fullmatch(label) else json.dumps(label, ensure_ascii=False) for label in labels
    )


def _steps(path: str) -> list[str]:
    steps: list[str] = []
    position = 0
    while position < len(path) or not steps:
        step = _STEP.match(path, position)
        if step is None:
            raise UsageError(f'cannot read the path {path!r}: join labels with dots, as in Book.*.Price or **."a.b"')
        steps.append(step[1])
        position = step.end()
    return steps


def _label_test(step: str) -> Callable[[str], bool]:
    if step.startswith('"'):
        try:
            return {json.loads(step)}.__contains__
        except ValueError as error:
            raise UsageError(f"cannot read the label {step}: {error}") from error
    return cache(lambda label: any(fnmatchcase(label, choice) for choice in step.split("|")))


def _descendants(objects: list[Object]) -> list[Object]:
    """The objects themselves and all below them, in document order."""
    seen: dict[Object, None] = {}
    stack = objects[::-1]
    while stack:
        if (parent := stack.pop()) not in seen:
            seen[parent] = None
            stack += [child for _, child in reversed(parent.edges)]
    return list(seen)
