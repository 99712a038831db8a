"""Saying what is wrong with a file."""

import gzip
import tarfile
import zipfile
import zlib

from webominer.errors import WebominerError
from webominer.sources.snapshot import Unreadable

FAULTS = (WebominerError, OSError, EOFError, MemoryError, zlib.error, zipfile.BadZipFile, tarfile.TarError)


def unreadable(source: str, error: BaseException) -> Unreadable:
    if isinstance(error, EOFError):
        return Unreadable(source, "it is truncated; only what is whole before the cut was read")
    if isinstance(error, zlib.error | gzip.BadGzipFile | zipfile.BadZipFile | tarfile.TarError):
        return Unreadable(source, f"it is damaged or truncated ({error})")
    if isinstance(error, MemoryError):
        return Unreadable(source, "there is not enough memory to read it")
    return Unreadable(source, getattr(error, "strerror", None) or str(error))
