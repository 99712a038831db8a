"""Named graphs in the warehouse."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from itertools import islice

from sqlalchemy import delete, insert, select

from webominer.api.warehouse import Warehouse
from webominer.errors import WebominerError
from webominer.oem.model import COMPLEX, Atom, Graph, Object
from webominer.output.rows import Rows
from webominer.warehouse.schema.oem import oem_collection, oem_edge, oem_object, oem_scan

_READERS: dict[str, Callable[[str], Atom]] = {"integer": int, "real": float, "boolean": "True".__eq__}
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def save(warehouse: Warehouse, name: str, graph: Graph, *, pages: int = 0) -> None:
    """Store a graph, in place of any with that name. `pages` is how many it was extracted from."""
    about = {"label": _text(graph.label), "objects": len(graph.objects), "pages": pages, "stored_at": datetime.now(UTC)}
    with warehouse._write() as connection:
        connection.execute(delete(oem_collection).where(oem_collection.c.name == name))
        key = connection.scalar(insert(oem_collection).values(name=name, **about).returning(oem_collection.c.id))
        objects = (
            {"collection_id": key, "id": o.id, "type": o.type, "value": _text(o.address or o.value)}
            for o in graph.objects
        )
        edges = (
            {"collection_id": key, "parent_id": o.id, "position": position, "label": _text(label), "child_id": child.id}
            for o in graph.objects
            for position, (label, child) in enumerate(o.edges)
        )
        for table, rows in ((oem_object, objects), (oem_edge, edges)):
            while batch := list(islice(rows, 10_000)):
                connection.execute(insert(table), batch)


def loss_in_replacing(warehouse: Warehouse, name: str, graph: Graph, is_whole: bool) -> str | None:
    """What would be lost if `graph` replaced the stored one. None if it is only a newer reading of the same pages."""
    with warehouse._read() as connection:
        stored = connection.execute(select(oem_collection).where(oem_collection.c.name == name)).first()
        if stored is None:
            return None
        old = connection.scalars(select(oem_object.c.value).where(oem_object.c.collection_id == stored.id).distinct())
        new = {_text(o.address or o.value) for o in graph.objects}
        kept = [value in new for value in old if value is not None]
    sizes = f"{name!r} holds {stored.objects:,} objects, and this run found {len(graph.objects):,}"
    if not is_whole and len(graph.objects) < stored.objects:
        return f"{sizes}, without reading every page"
    return f"{sizes}, with {sum(kept) / len(kept):.0%} of the stored values" if 2 * sum(kept) < len(kept) else None


def load(warehouse: Warehouse, name: str) -> Graph:
    with warehouse._read() as connection:
        found = connection.execute(select(oem_collection).where(oem_collection.c.name == name)).first()
        if found is None:
            raise _unknown(warehouse, name)
        o, e = oem_object.c, oem_edge.c
        stored = connection.execute(select(o.type, o.value).where(o.collection_id == found.id).order_by(o.id))
        objects = [
            Object(address=value) if kind == COMPLEX else Object(kind, _READERS.get(kind, str)(value))
            for kind, value in stored
        ]
        edges = select(e.parent_id, e.label, e.child_id).where(e.collection_id == found.id)
        for parent, label, child in connection.execute(edges.order_by(e.parent_id, e.position)):
            objects[parent].edges.append((label, objects[child]))
    return Graph(objects[0], found.label)


def collections(warehouse: Warehouse) -> Rows:
    """A row for each stored graph: name, objects, pages, stored_at."""
    columns = oem_collection.c["name", "objects", "pages", "stored_at"]
    with warehouse._read() as connection:
        found = connection.execute(select(*columns).order_by(oem_collection.c.name))
        return Rows(map(dict, found.mappings()), columns.keys())


def remove(warehouse: Warehouse, name: str) -> None:
    with warehouse._write() as connection:
        removed = [connection.execute(delete(t).where(t.c.name == name)).rowcount for t in (oem_collection, oem_scan)]
    if not any(removed):
        raise _unknown(warehouse, name)


def _unknown(warehouse: Warehouse, name: str) -> WebominerError:
    known = ", ".join(row["name"] for row in collections(warehouse))
    advice = f"there are: {known}" if known else "run `oem extract`"
    return WebominerError(f"no objects are stored as {name!r}; {advice}")


def _text(value: object) -> str | None:
    return None if value is None else _UNSTORABLE.sub("\ufffd", str(value))
