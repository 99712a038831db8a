"""A real Dask scheduler and worker processes on loopback."""

import multiprocessing
import os

import pytest

distributed = pytest.importorskip("distributed", reason="needs the cluster extra")

import dask  # noqa: E402

from tests.cluster.worker import QUIET, work  # noqa: E402

# Workers are killed and replaced, and this way only the first pays for the imports.
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["webominer.cluster", "webominer.ingest.page_records", "psycopg"])


class Cluster:
    def __init__(self, folder):
        self._folder = folder
        status = {"dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
        self._local = distributed.LocalCluster(n_workers=0, host="127.0.0.1", silence_logs=50, **status)
        self.address = self._local.scheduler_address
        self.client = distributed.Client(self.address, set_as_default=False)
        self._workers = {}

    def fill(self):
        """Bring it to two workers."""
        while len(self._workers) < 2:
            worker = _CONTEXT.Process(target=work, args=(self.address, str(self._folder)))
            worker.start()
            self._workers[worker.pid] = worker
        self.client.wait_for_workers(2, timeout=180)

    def kill_a_busy_worker(self):
        """Returns whether there was one."""
        busy = [address for address, tasks in self.client.processing().items() if tasks]
        if busy:
            worker = self._workers.pop(self.client.run(os.getpid, workers=busy[:1])[busy[0]])
            worker.kill()
            worker.join()
        return bool(busy)

    def close(self):
        self.client.close()
        self._local.close()
        for worker in self._workers.values():
            worker.kill()
            worker.join()


@pytest.fixture(scope="package")
def _cluster(tmp_path_factory):
    with dask.config.set(QUIET):
        cluster = Cluster(tmp_path_factory.mktemp("workers"))
        yield cluster
        cluster.close()


@pytest.fixture
def cluster(_cluster):
    _cluster.fill()
    return _cluster
