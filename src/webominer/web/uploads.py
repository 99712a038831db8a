"""Uploaded files. They wait in a private folder until the user has seen their preview."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.datastructures import UploadFile

from webominer import limits
from webominer.errors import LimitError, UsageError
from webominer.output.text import printable
from webominer.sources.snapshot import NamedFile

MOST_BYTES = 512 * limits.MB
MOST_FILES = 500
MOST_WAITING = 4
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Upload:
    files: list[NamedFile]
    folder: TemporaryDirectory[str]
    """It is deleted with the last reference to the upload, so never under a running load."""


def saved(files: Sequence[UploadFile]) -> Upload:
    files = [file for file in files if file.filename]
    if not files:
        raise UsageError("choose a file first")
    if len(files) > MOST_FILES:
        raise LimitError(f"an upload may hold {MOST_FILES} files at most; put them in a zip file")
    upload = Upload([], TemporaryDirectory(prefix="webominer-"))
    for number, file in enumerate(files):
        # The browser's name for a file is only ever text, and no part of a path.
        path = Path(upload.folder.name, str(number))
        with path.open("wb") as copy:
            shutil.copyfileobj(file.file, copy)
        name = (file.filename or "").replace("\\", "/").rpartition("/")[2]
        upload.files.append(NamedFile(path, printable(name)[-_LONGEST_NAME:] or "upload"))
    return upload
