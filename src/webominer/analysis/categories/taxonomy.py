"""From a shop's own trail of categories, and a title, to a path in the common hierarchy."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

from webominer.analysis.words import Phrases, key, subject, tokens

CategoryPath = tuple[str, ...]

SEPARATOR = " > "
_LONGEST_NAME = 60
_DEEPEST = 6
BOOKS = ("Books",)
_LOCALE = re.compile("(?!TV|PC|DJ|VR)[A-Z]{2}")
_COMPUTER = re.compile(r"\b(?:core (?:i\d|ultra)|ryzen|celeron|touchscreen|ssd|ram)\b|\d ?gb \d+ ?[gt]b\b")


def split_path(text: str) -> CategoryPath:
    return tuple(filter(None, (" ".join(name.split()) for name in text.split(">"))))


class Taxonomy:
    def __init__(self) -> None:
        data = tomllib.loads((Path(__file__).parent.parent / "data" / "categories.toml").read_text(encoding="utf-8"))
        self._no_category = set(map(key, data["no_category"] + data["brand_lists"]))
        self._no_trail = Phrases((words, True) for words in data["end_of_trail"])
        self._no_name = Phrases((words, True) for words in data["no_category_if_first"])
        self._control = Phrases((words, True) for words in data["controls"])
        self._features, self._never_accessory = set(data["features"]), set(data["never_accessory"])
        self._ingredients, self._piece_goods = (set(data[name]) for name in ("ingredients", "piece_goods"))
        self._filler = {word for text in data["filler"] for word in tokens(text)}
        self._accessory = Phrases((word, True) for word in data["accessory"])
        self._other_meaning = Phrases((word, True) for word in data["other_meaning"])
        self._brand_lists, self._store_words = (set(map(key, data[name])) for name in ("brand_lists", "store"))
        self._utensil = Phrases((word, True) for word in data["utensil"])
        kinds = [(word, split_path(path)) for path, words in data["kinds"].items() for word in words]
        kinds += [(path[-1], path) for path in map(split_path, data["kinds"])]
        names = [(word, split_path(path)) for path, words in data["groups"].items() for word in words]
        names += [(path[-1], path) for path in map(split_path, data["groups"])] + kinds
        self._kinds, self._names = Phrases(it for it in kinds if it[0] not in data["vague_names"]), Phrases(names)
        self._by_key = {key(word): path for word, path in names}
        heads = sorted({word for name, _ in kinds if [word := key(name)] == tokens(name) and len(word) >= 6})
        self._compound = re.compile(rf"\w{{3,}}?({'|'.join(heads)})")
        self._kind_paths, self._paths = {path for _, path in kinds}, {path for _, path in names}

    def named(self, name: str) -> CategoryPath | None:
        """The known category of which `name` is a name, in any language."""
        return self._by_key.get(key(name))

    def of_title(self, title: str) -> CategoryPath:
        """The kind of thing that a title names first. A stand for monitors is no monitor."""
        kind, is_for_it = self._first_kind(title)
        return () if is_for_it else kind

    def _first_kind(self, title: str) -> tuple[CategoryPath, bool]:
        """With whether the title is of an accessory for that kind."""
        words = subject(tokens(title[:200]))
        found = list(self._kinds.find(words)) or list(self._kinds.find(list(map(self._head, words))))
        for start, end, path in sorted(found, key=lambda it: it[2][0] in self._ingredients):
            if path[-1] not in self._features or not _COMPUTER.search(" ".join(words[:start])):
                around = [*words[:start], "", *words[end : end + 3]]
                if path[0] == "Electronics" and self._other_meaning.occur_in(around):
                    break
                if path[0] in self._ingredients and self._utensil.occur_in(words):
                    break
                return path, self._accessory.occur_in(around) and self._never_accessory.isdisjoint(path)
        return (), False

    def _head(self, word: str) -> str:
        """A compound names what its last part names: an Akustikgitarre is a Gitarre."""
        found = self._compound.fullmatch(word) if len(word) > 8 else None
        return found[1] if found else word

    def mentioned(self, text: str) -> list[CategoryPath]:
        """The known categories that a text such as a page's title names."""
        return [path for _, _, path in self._names.find(tokens(text[:300]))]

    def is_accessory(self, title: str) -> bool:
        words = subject(tokens(title[:200]))
        return self._accessory.occur_in(words) or self._other_meaning.occur_in(words)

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
        for before, crumb in pairwise(("", *trail)):
            name = " ".join(crumb.replace(">", " ").split()).strip(" /|›»·")
            if self._no_trail.occur_in(tokens(name)):
                break
            if not self._is_category(name) or (key(before) in self._brand_lists and not self.named(name)):
                continue
            if known := self.named(name) or self._narrowest(name):
                # "Kitchen > Monitors" moves to the monitors; "Monitors > Computers" stays with them.
                path = path if path[: len(known)] == known else known
            elif key(name) not in map(key, path):
                above = self._above(name)
                path = (*(above if len(above) > len(path) and self._may_move(path, above) else path), name)
        return path[:_DEEPEST]

    def place(self, trail: CategoryPath, title: str, usual: CategoryPath = ()) -> CategoryPath:
        """The title decides where the trail names no known category, or only a broader one.

        Where the title names no kind either, `usual` decides: what the page that lists it is about.
        """
        path = self.of_trail(trail)
        known = self.known_part(path)
        kind, is_for_it = self._first_kind(title)
        # A book's title names its subject, and a food's name is often a colour, a scent or a print.
        if kind and usual and (usual == BOOKS or (kind[0] in self._ingredients and kind[0] != usual[0])):
            kind, is_for_it = (), False
        found = kind or usual
        if is_for_it or (not kind and self.is_accessory(title)):
            found = found[:1]
        if len(found) <= len(known) or found[: len(known)] != known:
            return path
        return found if self.is_kind(found) else (*found, *path[len(known) :])[:_DEEPEST]

    def _is_category(self, name: str) -> bool:
        words = [word for word in tokens(name) if not word.isdigit()]
        if not words or len(name) > _LONGEST_NAME or "".join(words) in self._no_category:
            return False
        if self._store_words.intersection((words[0], words[-1])) and not self.mentioned(name):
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
        paths = self.mentioned(name)
        shared = tuple(names[0] for names in zip(*paths, strict=False) if len(set(names)) == 1)
        return shared[:1] if self.is_accessory(name) else shared


@cache
def taxonomy() -> Taxonomy:
    return Taxonomy()


def moved(path: CategoryPath, moves: Sequence[tuple[CategoryPath, CategoryPath]]) -> CategoryPath:
    """The path after a user's corrections, in the order in which they were made."""
    for old, new in moves:
        if list(map(key, path[: len(old)])) == list(map(key, old)):
            path = new + path[len(old) :]
    return path
