"""Saying what is wrong with a file."""

import tarfile
import zipfile

from webominer.errors import WebominerError
from webominer.formats.compression import DAMAGE
from webominer.sources.snapshot import Unreadable

_DAMAGE = (*DAMAGE, zipfile.BadZipFile, tarfile.TarError)
FAULTS = (WebominerError, OSError, MemoryError, *_DAMAGE)


def unreadable(source: str, error: BaseException) -> Unreadable:
    if isinstance(error, EOFError):
        return Unreadable(source, "it is truncated; only what is whole before the cut was read")
    if isinstance(error, _DAMAGE):
        return Unreadable(source, f"it is damaged or truncated ({error})")
    if isinstance(error, MemoryError):
        return Unreadable(source, "there is not enough memory to read it")
    return Unreadable(source, getattr(error, "strerror", None) or str(error))
