"""The one way to write a file: whole or not at all, with its old permissions, and never over a warehouse."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from webominer.errors import UsageError, WebominerError
from webominer.output.text import printable_lines

FilePath = str | os.PathLike[str]

SPREADSHEET_ENDINGS = {"csv", "tsv", "tab", "xls", "xlsx", "xlsm", "xlsb", "ods", "fods", "numbers", "slk", "dif"}
_SQLITE_MARK = b"SQLite format 3\0"


def ending_of(path: FilePath | None) -> str:
    return Path(path or "").suffix.lower().lstrip(".")


def check_target(path: FilePath) -> None:
    """Refuse a path that must not or cannot be written. Call it early, to fail before long work."""
    target = Path(path).expanduser()
    if target.is_dir():
        raise UsageError(f"cannot write {target}: it is a folder")
    if not target.parent.is_dir():
        raise UsageError(f"cannot write {target}: its folder is missing")
    real = os.path.realpath(target)
    if _is_database(real) or (real.endswith(("-wal", "-shm", "-journal")) and _is_database(real.rpartition("-")[0])):
        raise UsageError(f"{target} is a database, and would be overwritten; to read a warehouse, give --db")
    if target.is_file() and real.lower().endswith((".warc", ".warc.gz")):
        raise UsageError(f"{target} is an archive of pages, and would be overwritten; name another file")


def is_stream(path: FilePath | None) -> bool:
    """Whether this is standard output (None), a pipe or a device. What goes there may reach a terminal."""
    if path is None:
        return True
    target = Path(path).expanduser()
    return target.exists() and (not target.is_file() or _descriptor(target) is not None)


@contextmanager
def writing(path: FilePath | None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` when the block ends without an error. None is standard output."""
    if path is None:
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    check_target(path)
    target = Path(path).expanduser()
    if is_stream(target):
        descriptor = _descriptor(target)
        with open(target if descriptor is None else os.dup(descriptor), "wb") as file:
            yield file
    else:
        with _replacing(Path(os.path.realpath(target))) as file:
            yield file


def write_text(text: str | Iterable[str], path: FilePath | None = None) -> None:
    """Write text that is not rows: a table, a page, a drawing. It may come in pieces. A file is UTF-8."""
    if ending_of(path) in SPREADSHEET_ENDINGS:
        raise UsageError(f"a spreadsheet would open {path}, but this output is text; use an ending such as .txt")
    pieces, may_be_shown = iter([text] if isinstance(text, str) else text), is_stream(path)
    encoding = sys.stdout.encoding if path is None and sys.stdout.isatty() else "utf-8"
    with writing(path) as file:
        while batch := list(islice(pieces, 1000)):
            part = "".join(batch)
            file.write((printable_lines(part) if may_be_shown else part).encode(encoding, "replace"))


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    old = target.stat() if target.exists() else None
    if old and not os.access(target, os.W_OK):
        raise WebominerError(f"cannot write {target}: it is read-only")
    partial = target.with_name(f".webominer-{os.urandom(8).hex()}.part")
    try:
        try:
            file = open(partial, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if old else 0o666))  # noqa: SIM115
        except OSError as error:
            raise WebominerError(f"cannot write in {target.parent}: {error.strerror}") from None
        with file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if old:
            with suppress(PermissionError, AttributeError):  # only root may give a file away, and Windows has no owners
                os.chown(partial, -1, old.st_gid)
                os.chown(partial, old.st_uid, -1)
            partial.chmod(stat.S_IMODE(old.st_mode))
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _descriptor(target: Path) -> int | None:
    """The open descriptor behind /dev/stdout or /dev/fd/3. Its file is written as the shell opened it."""
    if str(target.parent) in ("/dev/fd", "/proc/self/fd") and target.name.isdecimal():
        return int(target.name)
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(target.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def _is_database(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    # An open warehouse has a -wal file, and is not read here: closing it would drop this process's locks on it.
    if os.path.exists(f"{path}-wal"):
        return True
    with open(path, "rb") as file:
        return file.read(len(_SQLITE_MARK)) == _SQLITE_MARK
