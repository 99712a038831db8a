"""SQLAlchemy engines, set up so that both databases behave alike."""

import json
import sqlite3
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from webominer.errors import UsageError, WebominerError

LOCK_WAIT = 600.0
"""Seconds for which a writer waits for another."""

_OPTIONS: dict[str, Any] = {
    "json_serializer": partial(json.dumps, ensure_ascii=False),
    "max_overflow": -1,
    "hide_parameters": True,
}


def locate(path_or_url: str) -> URL:
    if "://" not in path_or_url:
        if path_or_url in ("", ":memory:"):
            raise UsageError("a warehouse is a file or a postgresql:// address")
        return URL.create("sqlite", database=str(Path(path_or_url).expanduser().absolute()))
    try:
        url = make_url(path_or_url)
    except (ArgumentError, ValueError):
        raise UsageError("the warehouse's address should look like postgresql://user@host:5432/database") from None
    backend = url.drivername.partition("+")[0]
    if backend == "sqlite":
        return locate(url.database or "")
    if backend not in ("postgres", "postgresql"):
        raise UsageError(f"a warehouse is a file or a postgresql:// address, not {backend}://")
    return url.set(drivername="postgresql+psycopg")


def connect(url: URL) -> Engine:
    return _sqlite(url) if url.drivername == "sqlite" else _postgresql(url)


def _sqlite(url: URL) -> Engine:
    engine = create_engine(url, connect_args={"timeout": 30}, **_OPTIONS)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        # NORMAL keeps a WAL database whole through a power cut, at the cost of its last commits.
        for pragma in ("foreign_keys = ON", "synchronous = NORMAL", "cache_size = -16000"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql(url: URL) -> Engine:
    arguments = {"client_encoding": "utf8"} | ({} if "connect_timeout" in url.query else {"connect_timeout": "15"})
    try:
        engine = create_engine(url, pool_pre_ping=True, connect_args=arguments, **_OPTIONS)
    except ImportError as error:
        raise WebominerError("PostgreSQL needs an extra: pip install 'webominer[postgres]'") from error

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute("SET TIME ZONE 'UTC'")
        connection.execute("SET jit = off")  # compiling takes longer than our queries do
        connection.commit()

    return engine
