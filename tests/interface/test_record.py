"""A program that follows the released docs keeps working: its Python names, commands and flags, and web routes."""

from functools import cache

import pytest

from tests.interface.recording import breaks, recorded
from tests.interface.surface import PARTS


@cache
def current(part):
    if part == "python":
        pytest.importorskip("distributed", reason="needs the cluster extra")
    return PARTS[part]()


@pytest.mark.parametrize("part", PARTS)
def test_nothing_recorded_is_removed_or_changed_incompatibly(part):
    assert recorded(part)
    assert not breaks(recorded(part), current(part)), (
        "If the released docs or the OpenAPI description mention these, redesign around them. Break one only where "
        "users gain, with an upgrade step in CHANGELOG.md. Then, or if no document mentions it, edit its entry in "
        "tests/interface/record by hand. Add no code that only keeps an old form working."
    )


@pytest.mark.parametrize("part", PARTS)
def test_everything_public_is_recorded(part):
    record = recorded(part)
    assert not [key for key, facts in current(part).items() if record.get(key) != facts], (
        "If users are meant to call these, document them and run `python -m tests.interface.recording`. "
        "If not, make them private."
    )


@pytest.mark.parametrize(
    ("before", "after", "is_a_break"),
    [
        ({}, None, True),
        (None, {"default": "1"}, False),
        (None, {"required": True}, True),
        ({"default": "1"}, {"default": "2"}, True),
        ({"default": "1"}, {"required": True}, True),
        ({"required": True}, {"default": "1"}, False),
        ({"position": 1}, {"position": 2}, True),
        ({"position": 1}, {}, True),
        ({}, {"position": 1}, False),
        ({"values": 0}, {"values": 1}, True),
        ({"repeatable": True}, {}, True),
        ({"choices": ["a", "b"]}, {"choices": ["a"]}, True),
        ({"choices": ["a"]}, {"choices": ["a", "b"]}, False),
        ({}, {"choices": ["a"]}, True),
        ({"min": 0}, {"min": 1}, True),
        ({"max": 9}, {"max": 10}, False),
        ({"max": 9}, {}, False),
        ({"returns": ["a", "a.b"]}, {"returns": ["a"]}, True),
    ],
)
def test_what_counts_as_a_break(before, after, is_a_break):
    old, new = ({"f": {}} | ({} if facts is None else {"f > x": facts}) for facts in (before, after))
    assert bool(breaks(old, new)) == is_a_break
