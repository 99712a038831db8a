"""What a user has built on the views, as the statements that make it again."""

from collections.abc import Iterable

from sqlalchemy import Connection, text

from webominer.errors import WebominerError

_DEPENDENTS = """
    WITH RECURSIVE built (oid, depth) AS (
        SELECT CAST(to_regclass(name) AS oid), 0 FROM unnest(CAST(:names AS text[])) name
        UNION
        SELECT r.ev_class, b.depth + 1 FROM built b
        JOIN pg_depend d ON d.refobjid = b.oid AND d.classid = CAST('pg_rewrite' AS regclass)
        JOIN pg_rewrite r ON r.oid = d.objid AND r.ev_class <> b.oid
    )
    SELECT CAST(CAST(c.oid AS regclass) AS text), c.relkind, pg_get_viewdef(c.oid), array_to_string(c.reloptions, ', '),
        CAST(CAST(c.relowner AS regrole) AS text)
    FROM built JOIN pg_class c ON c.oid = built.oid GROUP BY c.oid ORDER BY MAX(depth), c.oid"""

_GRANTS = """
    SELECT 'GRANT ' || a.privilege_type || ' ON ' || name || ' TO '
        || CASE WHEN a.grantee = 0 THEN 'PUBLIC' ELSE CAST(CAST(a.grantee AS regrole) AS text) END
        || CASE WHEN a.is_grantable THEN ' WITH GRANT OPTION' ELSE '' END
    FROM unnest(CAST(:names AS text[])) name JOIN pg_class c ON c.oid = to_regclass(name), aclexplode(c.relacl) a"""


def dependent_views(connection: Connection, ours: list[str]) -> dict[str, list[str]]:
    """By quoted name, each after those that it reads. SQLite does not say what a view reads, so there it is all."""
    found: dict[str, list[str]] = {}
    if connection.dialect.name == "sqlite":
        views = "SELECT name FROM sqlite_master WHERE type = 'view'"
        stored = f"SELECT tbl_name, sql FROM sqlite_master WHERE tbl_name IN ({views}) ORDER BY rowid"
        for name, statement in connection.exec_driver_sql(stored):
            if name not in ours:
                found.setdefault(connection.dialect.identifier_preparer.quote(name), []).append(statement)
        return found
    for name, kind, query, options, owner in connection.execute(text(_DEPENDENTS), {"names": ours}):
        if kind != "v":
            raise WebominerError(
                f"{name} reads a view that this upgrade replaces; drop it, and create it again afterwards"
            )
        if name not in ours:
            create = f"CREATE VIEW {name} {f'WITH ({options}) ' if options else ''}AS {query}"
            found[name] = [create, f"ALTER VIEW {name} OWNER TO {owner}"]
    return found


def grants(connection: Connection, views: Iterable[str]) -> list[str]:
    if connection.dialect.name == "sqlite":
        return []
    return list(connection.scalars(text(_GRANTS), {"names": list(views)}))
