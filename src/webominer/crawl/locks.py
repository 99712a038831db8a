"""One crawl of an address at a time, across processes. A lock ends with the process that holds it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Connection, NullPool, create_engine, func, select
from sqlalchemy.exc import SQLAlchemyError

from webominer.errors import WebominerError
from webominer.warehouse.database import Database

_CRAWL_LOCKS = 0x574F4D43  # any number that other programs are unlikely to lock


class CrawlLocks:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._connection: Connection | None = None

    def hold(self, target_id: int) -> AbstractContextManager[bool]:
        """Yields whether the lock was had."""
        return _file_lock(self._database.path, target_id) if self._database.path else self._server_lock(target_id)

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    @contextmanager
    def _server_lock(self, target_id: int) -> Iterator[bool]:
        try:
            # One connection outside the pool, since it is held for hours.
            engine = create_engine(self._database.engine.url, poolclass=NullPool, isolation_level="AUTOCOMMIT")
            connection = self._connection = self._connection or engine.connect()
            had = bool(connection.scalar(select(func.pg_try_advisory_lock(_CRAWL_LOCKS, target_id))))
        except SQLAlchemyError as error:
            raise WebominerError(f"lost the connection to {self._database.name}") from error
        try:
            yield had
        finally:
            with suppress(SQLAlchemyError):
                connection.scalar(select(func.pg_advisory_unlock(_CRAWL_LOCKS, target_id)))


@contextmanager
def _file_lock(warehouse: Path, target_id: int) -> Iterator[bool]:
    path = warehouse.with_name(f"{warehouse.name}-crawl-{target_id}")
    try:
        lock = FileLock(path).acquire(blocking=False)
    except Timeout:
        yield False
    except OSError as error:
        raise WebominerError(f"cannot write {path}: {error.strerror}") from error
    else:
        with lock:
            try:
                yield True
            finally:
                with suppress(OSError):
                    path.unlink()
