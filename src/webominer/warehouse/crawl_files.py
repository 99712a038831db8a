"""Where the mirror lies: a folder for each shop, and in it one WARC file for each crawl."""

import os
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

from webominer.errors import WebominerError
from webominer.warehouse.database import Database

TIME_FORMAT = "%Y%m%dT%H%M%S.%fZ"


def mirror_folder(database: Database) -> Path:
    if chosen := os.environ.get("WEBOMINER_MIRROR"):
        return Path(chosen)
    return Path(f"{database.path or folder_name(database.engine.url.database or 'webominer')}.mirror")


def folder_name(shop: str) -> str:
    """Safe on every file system, whatever the shop is called."""
    quoted = quote(shop, safe=" ")
    return f"%2E{quoted[1:]}" if quoted.startswith(".") else quoted


def file_name(shop: str, target_id: int, started_at: datetime) -> str:
    return f"{folder_name(shop)}/{started_at.strftime(TIME_FORMAT)}-{target_id}.warc.gz"


def append(path: Path, size: int, content: bytes) -> int:
    """Add to the file's first `size` bytes, dropping whatever a crash left after them. Returns the new size."""
    try:
        if not content and not path.exists():
            return 0
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            size = file.truncate(min(size, file.tell()))
            return size + file.write(content)
    except OSError as error:
        again = "What was stored is whole; the same command will go on from there."
        raise WebominerError(f"cannot write to the mirror at {path}: {error.strerror}. {again}") from error
