"""The connection to a scheduler, and tasks whose results come back in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any, TypeVar

from distributed import Client, KilledWorker
from distributed.comm.core import CommClosedError

from webominer import __version__
from webominer.errors import WebominerError

Task = TypeVar("Task")
Result = TypeVar("Result")

LOCAL = "local"
_CONNECT_SECONDS = 15
_WORKER_SECONDS = 120
# Even with no dashboard, a scheduler serves its status over HTTP, and would take port 8787 for that.
_NO_DASHBOARD = {"dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}


@contextmanager
def connected(cluster: str | Client) -> Iterator[Client]:
    """`cluster` is a scheduler's address, "local" for one worker on each core of this machine, or a client."""
    client = cluster if isinstance(cluster, Client) else _open(cluster)
    try:
        _check_workers(client)
        yield client
    except (CancelledError, CommClosedError) as error:
        raise WebominerError("lost the scheduler. What was stored is whole; run the same command again") from error
    except KilledWorker as error:
        raise WebominerError("one worker after another died. What was stored is whole; see their logs") from error
    finally:
        if client is not cluster:
            client.close()


def threads(client: Client) -> int:
    return max(1, sum(client.nthreads().values()))


def in_order(
    client: Client, work: Callable[[Task], Result], tasks: Iterable[Task], lost: Callable[[Task], Result]
) -> Iterator[Result]:
    """Only a few tasks run ahead, so memory is flat. `lost` stands in for a task that killed worker after worker."""
    ahead = 3 * threads(client)
    submitted = deque[tuple[Task, Any]]()

    def oldest() -> Result:
        task, future = submitted.popleft()
        try:
            result: Result = future.result()
        except KilledWorker:
            return lost(task)
        return result

    for position, task in enumerate(tasks):
        submitted.append((task, client.submit(work, task, pure=False, priority=-position)))
        if len(submitted) >= ahead:
            yield oldest()
    while submitted:
        yield oldest()


def _open(address: str) -> Client:
    try:
        if address == LOCAL:
            return Client(threads_per_worker=1, set_as_default=False, **_NO_DASHBOARD)
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WebominerError(f"no Dask scheduler answers at {address}; start one with `dask scheduler`") from error


def _check_workers(client: Client) -> None:
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError as error:
        raise WebominerError("the scheduler has no workers; start some with `dask worker ADDRESS`") from error

    def version() -> str:  # nested, so that it is sent by value to a worker that lacks this package
        import webominer

        return webominer.__version__

    for worker, found in client.run(version, on_error="return").items():
        if found != __version__ and isinstance(found, str | ImportError):
            raise WebominerError(f"the worker at {worker} needs WebOMiner {__version__}, and says: {found}")
