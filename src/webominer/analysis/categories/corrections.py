"""The user's corrections to the hierarchy. They hold for offers that come later too."""

from collections.abc import Iterable

from sqlalchemy import Connection, delete, insert, select

from webominer.analysis.categories.taxonomy import SEPARATOR, split_path
from webominer.analysis.categories.tree import Tree, path_key
from webominer.analysis.indexing import forget_profiles, profile_again
from webominer.errors import UsageError
from webominer.warehouse.rows import among
from webominer.warehouse.schema.core import offer
from webominer.warehouse.schema.questions import category, category_choice, category_move, offer_category


def move(connection: Connection, name: str, new_path: str) -> None:
    tree = Tree(connection)
    used = set(connection.scalars(select(offer_category.c.category_id).distinct()))
    nodes = [node for node in tree.find(name) if node.id in used]
    if not nodes:
        raise UsageError(tree.not_found(name))
    if len(nodes) > 1:
        raise UsageError(f"{name!r} may be any of: {'; '.join(SEPARATOR.join(node.path) for node in nodes)}")
    old, new = nodes[0].path, split_path(new_path)
    ids = connection.scalars(select(offer_category.c.offer_id).where(offer_category.c.category_id == nodes[0].id)).all()
    connection.execute(insert(category_move).values(old_path=SEPARATOR.join(old), new_path=SEPARATOR.join(new)))
    for id, chosen in connection.execute(select(category_choice).where(among(category_choice.c.offer_id, ids))).all():
        path = SEPARATOR.join(new + split_path(chosen)[len(old) :])
        connection.execute(category_choice.update().where(category_choice.c.offer_id == id).values(path=path))
    # The old rows go, so that a name whose spelling alone changed is spelled anew.
    below = [node.id for node in tree.nodes.values() if path_key(node.path[: len(old)]) == path_key(old)]
    connection.execute(delete(category).where(among(category.c.id, below)))
    profile_again(connection, ids)


def assign(connection: Connection, offer_ids: Iterable[int], path: str) -> None:
    wanted = set(offer_ids)
    ids = connection.scalars(select(offer.c.id).where(among(offer.c.id, wanted))).all()
    if missing := wanted.difference(ids):
        raise UsageError(f"there is no offer {min(missing)}; `webominer search` shows the ids")
    nodes = Tree(connection).find(path)
    whole = SEPARATOR.join(nodes[0].path if len(nodes) == 1 else split_path(path))
    connection.execute(delete(category_choice).where(among(category_choice.c.offer_id, ids)))
    if ids:
        connection.execute(insert(category_choice), [{"offer_id": id, "path": whole} for id in ids])
    profile_again(connection, ids)


def reset(connection: Connection) -> None:
    connection.execute(delete(category_move))
    connection.execute(delete(category_choice))
    forget_profiles(connection)
