"""The record of the public surface. To add what is new: python -m tests.interface.recording"""

import json
import sys
from pathlib import Path

from tests.interface.surface import PARTS

FOLDER = Path(__file__).with_name("record")


def recorded(part):
    path = FOLDER / f"{part}.json"
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def breaks(old, new):
    """What a caller written against `old` could trip over in `new`."""
    found = [f"{key} is gone" for key in old if key not in new]
    for key, now in new.items():
        if key not in old:
            if now.get("required") and key.partition(" > ")[0] in old:
                found.append(f"{key} is new and required")
            continue
        for fact in sorted(old[key].keys() | now.keys()):
            before, after = old[key].get(fact), now.get(fact)
            if before != after and not _is_compatible(fact, before, after):
                lost = sorted(set(before) - set(after)) if isinstance(before, list) and after else None
                found.append(f"{key}: {fact} " + (f"lost {lost}" if lost else f"was {before}, and is {after}"))
    return found


def _is_compatible(fact, before, after):
    if fact in ("choices", "min", "max") and None in (before, after):
        return after is None
    if fact == "min":
        return after <= before
    if fact == "max":
        return after >= before
    if fact == "required":
        return not after
    if fact in ("choices", "returns", "is_a"):
        return set(before or ()) <= set(after or ())
    return before is None


def main():
    surface = {part: read() for part, read in PARTS.items()}
    if broken := [each for part, now in surface.items() for each in breaks(recorded(part), now)]:
        sys.exit("\n".join(["Nothing was recorded. See 'What stays the same' in docs/python-api.md about:", *broken]))
    for part, now in surface.items():
        lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(facts)}" for key, facts in sorted(now.items()))
        (FOLDER / f"{part}.json").write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
