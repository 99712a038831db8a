"""From a shop's own trail of categories, and a title, to a path in the common hierarchy."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from webominer.analysis.words import Phrases, key, subject, tokens

CategoryPath = tuple[str, ...]

SEPARATOR = " > "
_LONGEST_NAME = 60
_DEEPEST = 6
_LOCALE = re.compile("(?!TV|PC|DJ|VR)[A-Z]{2}")
_COMPUTER = re.compile(r"\b(?:core (?:i\d|ultra)|ryzen|celeron|touchscreen|ssd|ram)\b|\d ?gb \d+ ?[gt]b\b")


def split_path(text: str) -> CategoryPath:
    return tuple(filter(None, (" ".join(name.split()) for name in text.split(">"))))


class Taxonomy:
    def __init__(self) -> None:
        data = tomllib.loads((Path(__file__).parent.parent / "data" / "categories.toml").read_text(encoding="utf-8"))
        self._no_category = set(map(key, data["no_category"]))
        self._no_trail = Phrases((words, True) for words in data["end_of_trail"])
        self._no_name = Phrases((words, True) for words in data["no_category_if_first"])
        self._control = Phrases((words, True) for words in data["controls"])
        self._features = set(data["features"])
        self._ingredients, self._piece_goods = (set(data[name]) for name in ("ingredients", "piece_goods"))
        self._filler = {word for text in data["filler"] for word in tokens(text)}
        self._accessory = Phrases((word, True) for word in data["accessory"])
        self._utensil = Phrases((word, True) for word in data["utensil"])
        kinds = [(word, split_path(path)) for path, words in data["kinds"].items() for word in words]
        kinds += [(path[-1], path) for path in map(split_path, data["kinds"])]
        names = [(word, split_path(path)) for path, words in data["groups"].items() for word in words]
        names += [(path[-1], path) for path in map(split_path, data["groups"])] + kinds
        self._kinds, self._names = Phrases(it for it in kinds if it[0] not in data["vague_names"]), Phrases(names)
        self._by_key = {key(word): path for word, path in names}
        self._kind_paths, self._paths = {path for _, path in kinds}, {path for _, path in names}

    def named(self, name: str) -> CategoryPath | None:
        """The known category of which `name` is a name, in any language."""
        return self._by_key.get(key(name))

    def of_title(self, title: str) -> CategoryPath:
        """The kind of thing that a title names first. A stand for monitors is no monitor."""
        words = subject(tokens(title[:200]))
        found = sorted(self._kinds.find(words), key=lambda it: it[2][0] in self._ingredients)
        for start, end, path in found:
            if path[-1] not in self._features or not _COMPUTER.search(" ".join(words[:start])):
                around = [*words[:start], "", *words[end : end + 3]]
                is_for_it = self._accessory.occur_in(around) and path[0] != "Fashion"
                return () if is_for_it or (path[0] in self._ingredients and self._utensil.occur_in(words)) else path
        return ()

    def is_accessory(self, title: str) -> bool:
        return self._accessory.occur_in(subject(tokens(title[:200])))

    def is_sold_by_the_piece(self, path: CategoryPath) -> bool:
        return self.is_kind(self.known_part(path)) and path[0] in self._piece_goods

    def is_kind(self, path: CategoryPath) -> bool:
        return path in self._kind_paths

    def rules_out(self, title: str, kind: CategoryPath) -> bool:
        named = self.of_title(title)
        return named != kind and (bool(named) or self.is_accessory(title))

    def known_part(self, path: CategoryPath) -> CategoryPath:
        return next((path[:end] for end in range(len(path), 0, -1) if path[:end] in self._paths), ())

    @lru_cache(maxsize=4096)  # noqa: B019 - there is one taxonomy
    def of_trail(self, trail: CategoryPath) -> CategoryPath:
        """The deepest known category on the trail, then the shop's own names below it."""
        path: CategoryPath = ()
        for crumb in trail:
            name = " ".join(crumb.replace(">", " ").split()).strip(" /|›»·")
            if self._no_trail.occur_in(tokens(name)):
                break
            if not self._is_category(name):
                continue
            if known := self.named(name) or self._narrowest(name):
                # "Kitchen > Monitors" moves to the monitors; "Monitors > Computers" stays with them.
                path = path if path[: len(known)] == known else known
            elif key(name) not in map(key, path):
                above = self._above(name)
                path = (*(above if len(above) > len(path) and self._may_move(path, above) else path), name)
        return path[:_DEEPEST]

    def place(self, trail: CategoryPath, title: str, usual_kind: CategoryPath = ()) -> CategoryPath:
        """The title decides where the trail names no known category, or only a broader one.

        Where the title names no kind either, the usual kind of the page that lists it decides.
        """
        path = self.of_trail(trail)
        kind = self.of_title(title) or (() if self.is_accessory(title) else usual_kind)
        known = self.known_part(path)
        return kind if len(kind) > len(known) and kind[: len(known)] == known else path

    def _is_category(self, name: str) -> bool:
        words = [word for word in tokens(name) if not word.isdigit()]
        if not words or len(name) > _LONGEST_NAME or "".join(words) in self._no_category:
            return False
        is_sentence = name.endswith((":", "：", "!", "?")) or _LOCALE.fullmatch(name) or self._control.occur_in(words)
        return bool(self.named(name)) or not (
            is_sentence or any(not start for start, _, _ in self._no_name.find(words))
        )

    def _narrowest(self, name: str) -> CategoryPath | None:
        """The category of a name that is made of known ones in one line, such as "Headphones & earphones"."""
        words = [word for word in tokens(name) if word not in self._filler]
        found = list(self._names.find(words))
        if not found or sum(end - start for start, end, _ in found) < len(words):
            return None
        deepest = max((path for _, _, path in found), key=len)
        return deepest if all(deepest[: len(path)] == path for _, _, path in found) else None

    def _may_move(self, path: CategoryPath, above: CategoryPath) -> bool:
        return not path or above[0] == path[0] or self.named(path[0]) is None

    def _above(self, name: str) -> CategoryPath:
        """The known category that holds one such as "Gaming monitors" or "Monitors & projectors"."""
        words = tokens(name)
        paths = [path for _, _, path in self._names.find(words)]
        if not paths:
            return ()
        shared = tuple(names[0] for names in zip(*paths, strict=False) if len(set(names)) == 1)
        return shared[:1] if self._accessory.occur_in(words) else shared


@cache
def taxonomy() -> Taxonomy:
    return Taxonomy()


def moved(path: CategoryPath, moves: Sequence[tuple[CategoryPath, CategoryPath]]) -> CategoryPath:
    """The path after a user's corrections, in the order in which they were made."""
    for old, new in moves:
        if list(map(key, path[: len(old)])) == list(map(key, old)):
            path = new + path[len(old) :]
    return path
