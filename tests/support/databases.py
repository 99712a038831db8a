"""Real SQLite and PostgreSQL warehouses for tests."""

import glob
import itertools
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from sqlalchemy import Engine, event

from webominer import Warehouse


class _SharedStatements(dict):
    """Compiled SQL, shared by all warehouses of one kind. It is a fifth of the work of a small test."""

    def get(self, key, default=None):
        dialect, *statement = key
        return super().get((dialect.name, *statement), default)

    def __setitem__(self, key, compiled):
        dialect, *statement = key
        if len(self) > 5000:
            self.clear()
        super().__setitem__((dialect.name, *statement), compiled)


_STATEMENTS = _SharedStatements()


@event.listens_for(Engine, "engine_connect")
def _share_statements(connection):
    connection.execution_options(compiled_cache=_STATEMENTS)


class PostgresServer:
    """A private server that listens only on a socket in its own folder."""

    def __init__(self, programs):
        self.folder = Path(tempfile.mkdtemp(prefix="webominer-pg-"))
        self._numbers = itertools.count()
        # PostgreSQL refuses to run as root.
        options = {"cwd": self.folder, **({"user": "nobody"} if os.geteuid() == 0 else {})}
        if "user" in options:
            shutil.chown(self.folder, "nobody")
        data = ["-D", self.folder / "data"]
        initialise = [programs / "initdb", *data, "-U", "tester", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "-N"]
        subprocess.run(initialise, check=True, capture_output=True, **options)
        with (self.folder / "log").open("w") as log:
            serve = [programs / "postgres", *data, "-k", self.folder, "-h", "", "-F", "-c", "autovacuum=off"]
            self._process = subprocess.Popen(serve, stdout=log, stderr=log, **options)

    def url(self, database):
        return f"postgresql://tester@/{database}?host={self.folder}"

    def execute(self, statement):
        import psycopg

        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def wait(self):
        import psycopg

        for _ in range(1200):
            try:
                return self.execute("SELECT 1")
            except psycopg.OperationalError:
                if self._process.poll() is not None:
                    break
                time.sleep(0.1)
        raise RuntimeError(f"PostgreSQL did not start: {(self.folder / 'log').read_text()}")

    def new_database(self, template="warehouse_template"):
        name = f"test_{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY")
        return self.url(name)

    def drop_database(self, url):
        self.execute(f"DROP DATABASE {url.partition('@/')[2].partition('?')[0]} WITH (FORCE)")

    def stop(self):
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)


@pytest.fixture(scope="session")
def postgres_server():
    pytest.importorskip("psycopg", reason="needs the postgres extra")
    initdb = max(glob.glob("/usr/lib/postgresql/*/bin/initdb"), default=None) or shutil.which("initdb")
    if not initdb:
        pytest.skip("needs PostgreSQL's server programs (initdb and postgres)")
    server = PostgresServer(Path(initdb).resolve().parent)
    try:
        server.wait()
        server.execute("CREATE DATABASE warehouse_template")
        Warehouse(server.url("warehouse_template")).close()
        yield server
    finally:
        server.stop()


@pytest.fixture(scope="session")
def _sqlite_template(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "warehouse.db"
    Warehouse(path).close()
    return path


@pytest.fixture
def new_sqlite_db(_sqlite_template, tmp_path_factory):
    """Makes the paths of as many empty warehouses as a test needs."""
    return lambda: str(shutil.copy(_sqlite_template, tmp_path_factory.mktemp("warehouse")))


@pytest.fixture
def sqlite_db(new_sqlite_db):
    """The path of an empty warehouse."""
    return new_sqlite_db()


@pytest.fixture
def postgres_db(postgres_server, tmp_path_factory, monkeypatch):
    """The address of an empty warehouse. Its mirror and secrets would otherwise lie in the user's folders."""
    monkeypatch.setenv("WEBOMINER_SECRETS", str(tmp_path_factory.mktemp("secrets")))
    monkeypatch.setenv("WEBOMINER_MIRROR", str(tmp_path_factory.mktemp("mirror")))
    url = postgres_server.new_database()
    yield url
    postgres_server.drop_database(url)


@pytest.fixture(params=["sqlite", "postgres"])
def db(request):
    """What `--db` takes, once for each engine."""
    return request.getfixturevalue(f"{request.param}_db")


@pytest.fixture
def warehouse(db):
    """An empty `Warehouse`, once for each engine."""
    with Warehouse(db) as opened:
        yield opened


@pytest.fixture
def sqlite_warehouse(sqlite_db):
    with Warehouse(sqlite_db) as opened:
        yield opened
