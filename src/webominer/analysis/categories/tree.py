"""The hierarchy as it stands in the warehouse."""

from difflib import get_close_matches
from typing import NamedTuple

from sqlalchemy import Connection, insert, select

from webominer.analysis.categories.taxonomy import SEPARATOR, CategoryPath, moved, split_path, taxonomy
from webominer.analysis.words import key
from webominer.errors import UsageError
from webominer.warehouse.schema.questions import category, category_move


class Node(NamedTuple):
    id: int
    path: CategoryPath


def path_key(path: CategoryPath) -> str:
    return ">".join(key(name) or name for name in path)


def read_moves(connection: Connection) -> list[tuple[CategoryPath, CategoryPath]]:
    rows = connection.execute(select(category_move.c.old_path, category_move.c.new_path).order_by(category_move.c.id))
    return [(split_path(old), split_path(new)) for old, new in rows]


class Tree:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        rows = connection.execute(select(category.c.key, category.c.id, category.c.path))
        self.nodes = {name: Node(id, tuple(path.split(SEPARATOR))) for name, id, path in rows}
        self.moves = read_moves(connection)
        self._ids: dict[CategoryPath, list[int]] = {(): []}

    def ids_down_to(self, path: CategoryPath) -> list[int]:
        """The ids of a path's categories from the top down. Those that are new are added."""
        if path not in self._ids:
            above = self.ids_down_to(path[:-1])
            if path_key(path) not in self.nodes:
                spelled = (*(self.nodes[path_key(path[:-1])].path if above else ()), path[-1])
                values = {"key": path_key(path), "name": path[-1], "path": SEPARATOR.join(spelled), "depth": len(path)}
                added = insert(category).values(parent_id=above[-1] if above else None, **values)
                id = self._connection.execute(added.returning(category.c.id)).scalar_one()
                self.nodes[path_key(path)] = Node(id, spelled)
            self._ids[path] = [*above, self.nodes[path_key(path)].id]
        return self._ids[path]

    def find(self, text: str) -> list[Node]:
        """The categories meant by a whole path, a name, a name in another language, or some names of a path."""
        wanted = split_path(text)
        if not wanted:
            raise UsageError("a category needs a name")
        if node := self.nodes.get(path_key(wanted)):
            return [node]
        *above, last = path_key(wanted).split(">")
        known = taxonomy().named(wanted[-1])
        alias = path_key(moved(known, self.moves)) if known else None
        return [
            node
            for name, node in self.nodes.items()
            if (name.rpartition(">")[2] == last or name == alias) and set(above) <= set(name.split(">"))
        ]

    def not_found(self, text: str) -> str:
        close = get_close_matches(text.title(), {node.path[-1] for node in self.nodes.values()}, n=1)
        return f"there is no category {text!r}; " + (f"try {close[0]!r}" if close else "see `webominer categories`")
