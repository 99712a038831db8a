"""Running a function over many items on every core.

The workers are plain child processes that read from a pipe. Unlike those of `multiprocessing`, they need no
`__main__` guard in the user's script, are safe beside threads, and end by themselves when the parent is killed.
"""

import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_AHEAD = 12  # chunks for each worker, enough to keep it busy while the parent stores a batch


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(
    function: Callable[[Item], Result], chunks: Iterable[list[Item]], count: int, crashed: Callable[[Item], Result]
) -> Iterator[Result]:
    """Results in the items' order. `crashed` gives the result for an item that ends its worker."""
    task = pickle.dumps(function)
    workers = [Worker(task) for _ in range(count)]
    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def run(chunk: list[Item]) -> list[Result]:
        worker = idle.get()
        try:
            return worker.run(chunk) or [(worker.run([item]) or [crashed(item)])[0] for item in chunk]
        finally:
            idle.put(worker)

    running: deque[Future[list[Result]]] = deque()
    with ThreadPoolExecutor(count) as threads:
        try:
            for chunk in chunks:
                running.append(threads.submit(run, chunk))
                while running and (running[0].done() or len(running) > _AHEAD * count):
                    yield from running.popleft().result()
            while running:
                yield from running.popleft().result()
        finally:
            for worker in workers:
                worker.retire()
            threads.shutdown(cancel_futures=True)
            for worker in workers:
                worker.stop()


class Worker:
    def __init__(self, task: bytes) -> None:
        self._task = task
        self._process: subprocess.Popen[bytes] | None = None
        self._is_retired = False

    def run(self, chunk: list[Any]) -> list[Any] | None:
        """None if the process died."""
        if self._is_retired:
            return None
        message = pickle.dumps(chunk)
        if self._process is None:
            message = self._task + message
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                start_new_session=True,  # Ctrl-C is for the parent alone
            )
        assert self._process.stdin and self._process.stdout
        try:
            self._process.stdin.write(message)
            self._process.stdin.flush()
            # In one piece, since each further read would wait for the storing thread to let go of the GIL.
            size = int.from_bytes(self._process.stdout.read(8))
            results: list[Any] = pickle.loads(self._process.stdout.read(size))
        except (OSError, EOFError, pickle.UnpicklingError):
            self.stop()
            return None
        return results

    def retire(self) -> None:
        self._is_retired = True
        if process := self._process:
            process.kill()

    def stop(self) -> None:
        if self._process:
            with suppress(OSError), self._process as process:
                process.kill()
            self._process = None


def serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        function = pickle.load(sys.stdin.buffer)
        while True:
            answer = pickle.dumps([function(item) for item in pickle.load(sys.stdin.buffer)])
            answers.write(len(answer).to_bytes(8) + answer)
            answers.flush()
    os._exit(0)
