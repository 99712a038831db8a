"""Path queries: labels joined by dots, with wildcards."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from webominer.errors import UsageError
from webominer.patterns.documents import check_depth, edges, is_complex, whole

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


def transactions_at(root: Any, path: str) -> Iterator[Any]:
    """The complex members at a path of a JSON-like value, each held whole. The rest is only passed over."""
    steps = _steps(path)
    tests = [_label_test(step) for step in steps]

    def below(value: Any, places: set[int], depth: int) -> Iterator[Any]:
        """`places` are the steps that may come next."""
        check_depth(depth)
        for place, step in enumerate(steps):
            if step == "**" and place in places:
                places.add(place + 1)
        if len(steps) in places:
            yield (value := whole(value))
            places.remove(len(steps))
        for label, child in edges(value) if places else ():
            if is_complex(child):
                yield from below(child, {n + (steps[n] != "**") for n in places if tests[n](label)}, depth + 1)

    return below(root, {0}, 1) if is_complex(root) else iter(())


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
    return lru_cache(10_000)(lambda label: any(fnmatchcase(label, choice) for choice in step.split("|")))


def _descendants(objects: list[Object]) -> list[Object]:
    """The objects themselves and all below them, in document order."""
    seen: dict[Object, None] = {}
    stack = objects[::-1]
    while stack:
        if (parent := stack.pop()) not in seen:
            seen[parent] = None
            stack += [child for _, child in reversed(parent.edges)]
    return list(seen)
