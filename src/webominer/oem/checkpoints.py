"""The pages that an unfinished extraction has read, so that running it again resumes it."""

import hashlib
import json
import time

from sqlalchemy import delete, insert, select

from webominer.api.warehouse import Warehouse
from webominer.oem.linking import Visit
from webominer.oem.scanning import Scan
from webominer.warehouse.schema.oem import oem_scan

_SECONDS_BETWEEN_WRITES = 0.5


class Checkpoints:
    def __init__(self, warehouse: Warehouse, name: str, job: object, restart: bool) -> None:
        """`job` is whatever must be the same for earlier pages to count: the rules and the sources."""
        self._warehouse, self._name = warehouse, name
        self._job = hashlib.sha256(json.dumps(job).encode()).hexdigest()
        self._unwritten: list[dict[str, str]] = []
        self._written_at = time.monotonic()
        if restart:
            self.clear()
        with warehouse._read() as connection:
            stored = select(oem_scan.c.scan).where(oem_scan.c.name == name, oem_scan.c.job == self._job)
            records = map(json.loads, connection.scalars(stored))
            self.scans: dict[Visit, Scan] = {(url, kind): Scan(**fields) for url, kind, fields in records}

    def add(self, visit: Visit, scan: Scan) -> None:
        self._unwritten.append({"name": self._name, "job": self._job, "scan": json.dumps([*visit, vars(scan)])})
        if time.monotonic() - self._written_at > _SECONDS_BETWEEN_WRITES:
            self.flush()

    def flush(self) -> None:
        rows, self._unwritten = self._unwritten, []
        if rows:
            with self._warehouse._write() as connection:
                connection.execute(insert(oem_scan), rows)
        self._written_at = time.monotonic()

    def clear(self) -> None:
        with self._warehouse._write() as connection:
            connection.execute(delete(oem_scan).where(oem_scan.c.name == self._name))
