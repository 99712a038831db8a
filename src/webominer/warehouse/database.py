"""Opening a warehouse, and its transactions."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import Connection, inspect
from sqlalchemy.exc import DBAPIError

from webominer.errors import WebominerError
from webominer.warehouse import engines
from webominer.warehouse.migrations import REVISIONS, VERSION_TABLE, upgrade

_WRITER_LOCK = 0x5765624F4D696E  # any number that other programs are unlikely to lock
_LAST_WITH_SECRETS = "0007"
_OUR_TABLES = {"company", "offer", "page", "observation", "product", "setting"}


class WarehouseBusyError(WebominerError):
    """Another writer held the lock for longer than the wait."""


class Database:
    """A warehouse on either engine. Readers never wait for writers. Threads may share it."""

    def __init__(self, path_or_url: str | os.PathLike[str], *, create: bool = True) -> None:
        url = engines.locate(os.fspath(path_or_url))
        self.path = Path(url.database or "") if url.drivername == "sqlite" else None
        self.location = str(self.path or url.set(drivername="postgresql").render_as_string(hide_password=False))
        self.name = str(self.path or url.set(drivername="postgresql", query={}))
        if self.path:
            self._check_path(self.path, create)
        self.engine = engines.connect(url)
        try:
            self._bring_up_to_date()
        except BaseException:
            self.close()
            raise

    @property
    def mirror(self) -> Path:
        """The folder of the fetched pages."""
        beside = f"{self.path or quote(self.engine.url.database or 'webominer', safe=' ')}.mirror"
        return Path(os.environ.get("WEBOMINER_MIRROR") or beside)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A connection that sees one moment of the warehouse. Nothing is committed."""
        with self._connected() as connection:
            connection.exec_driver_sql("BEGIN" if self.path else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self, wait: float = engines.LOCK_WAIT, *, shared: bool = False) -> Iterator[Connection]:
        """A transaction that commits at the end and rolls back on any exception. It holds the only write lock.

        On PostgreSQL, `shared` transactions run side by side, and each takes `shops.lock` for the shops that it writes.
        """
        with self._connected() as connection:
            if self.path:
                _patiently(connection, "BEGIN IMMEDIATE", wait)
            else:
                connection.exec_driver_sql(f"SET LOCAL lock_timeout = {max(1, int(wait * 1000))}")
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock{'_shared' * shared}({_WRITER_LOCK})")
            yield connection
            connection.commit()

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            raise self._explained(error.orig, error.connection_invalidated) from error
        except self.engine.dialect.loaded_dbapi.Error as error:  # from what is sent to the driver itself
            state = getattr(error, "sqlstate", "")
            raise self._explained(error, lost=state is None or state.startswith(("08", "57P"))) from error

    def _explained(self, error: BaseException | None, lost: bool = False) -> WebominerError:
        code = getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None) or ""
        cause = str(error).strip().partition("\n")[0]
        again = "What was stored is whole; the same command will go on from there."
        if code.startswith("SQLITE_BUSY") or code == "55P03":
            return WarehouseBusyError(f"{self.name} is busy: another program is writing to it")
        if code == "SQLITE_NOTADB":
            return self._foreign()
        if code in ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE", "53100") or "No space left" in cause:
            return WebominerError(f"cannot write to {self.name}: the disk is full or failing ({cause}). {again}")
        if lost:
            return WebominerError(f"lost the connection to {self.name} ({cause}). {again}")
        return WebominerError(f"{self.name}: {cause}")

    def _foreign(self) -> WebominerError:
        return WebominerError(
            f"{self.name} is not a WebOMiner warehouse and was left untouched; name another with --db"
        )

    def _check_path(self, path: Path, create: bool) -> None:
        if path.is_dir():
            raise WebominerError(f"{path} is a folder; --db takes a file or a postgresql:// address")
        if path.exists():
            # SQLite would take a file of one byte for an empty database. No descriptor is opened here,
            # because closing one would drop this process's locks on the file.
            if 0 < path.stat().st_size < 512:
                raise self._foreign()
        elif not create:
            raise WebominerError(
                f"there is no warehouse at {path}; fill one with `webominer load` or `webominer crawl`"
            )
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            # For its owner alone. SQLite gives its log files the same mode.
            with suppress(FileExistsError):
                os.close(os.open(path.resolve(), os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))

    def _bring_up_to_date(self) -> None:
        with self.read() as connection:
            if self._revision(connection) == REVISIONS[-1]:
                return
        if self.path:
            with self._connected() as connection:
                _patiently(connection, "PRAGMA journal_mode = WAL", engines.LOCK_WAIT)
        with self.write() as connection:
            revision = self._revision(connection)
            if revision and revision <= _LAST_WITH_SECRETS:
                self._close_to_others()
            if revision != REVISIONS[-1]:
                upgrade(connection)
        if self.path and revision and revision <= _LAST_WITH_SECRETS:
            # Free pages and the log still hold the secrets that the upgrade has moved out.
            with self._connected() as connection:
                _patiently(connection, "VACUUM", engines.LOCK_WAIT)
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def _close_to_others(self) -> None:
        """Files of 0.1.0 got the usual modes, although they may hold pages that were fetched with a login."""
        files = [Path(f"{self.path.resolve()}{ending}") for ending in ("", "-wal", "-shm")] if self.path else []
        files += [] if os.environ.get("WEBOMINER_MIRROR") else [self.mirror]  # a chosen folder may have other uses
        for path in {*files, *(file.parent for file in self.mirror.glob("*/*Z-*.warc.gz"))}:
            close_to_others(path)

    def _revision(self, connection: Connection) -> str | None:
        tables = set(inspect(connection).get_table_names())
        if VERSION_TABLE not in tables:
            # A PostgreSQL database may be shared with other programs.
            if tables if self.path else tables & _OUR_TABLES:
                raise self._foreign()
            return None
        revision: str | None = connection.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}").scalar()
        if revision not in REVISIONS:
            raise WebominerError(
                f"{self.name} was written by a newer WebOMiner (schema {revision}) and was left untouched; "
                "install that version or a later one"
            )
        return revision


def close_to_others(path: Path) -> None:
    """Take away all access from other users, unless they may write: that was chosen on purpose, to share it."""
    with suppress(OSError):  # it is not there, or is another user's
        mode = path.stat().st_mode
        path.chmod(mode & ~((0 if mode & 0o020 else 0o070) | (0 if mode & 0o002 else 0o007)))


def _patiently(connection: Connection, statement: str, wait: float) -> None:
    """Wait for SQLite's lock here rather than in C, where Ctrl-C is not heard."""
    driver = connection.connection.driver_connection
    assert driver is not None
    deadline = time.monotonic() + wait
    driver.execute("PRAGMA busy_timeout = 20")
    try:
        while True:
            try:
                connection.exec_driver_sql(statement)
                return
            except DBAPIError as error:
                if "BUSY" not in getattr(error.orig, "sqlite_errorname", "") or time.monotonic() > deadline:
                    raise
                time.sleep(0.005)
    finally:
        driver.execute("PRAGMA busy_timeout = 30000")
