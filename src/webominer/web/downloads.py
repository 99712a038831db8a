"""A screen's rows as a file."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from starlette.background import BackgroundTask
from starlette.responses import FileResponse, Response

from webominer.output.writers import write_rows

Format = Literal["csv", "xlsx", "jsonl", "parquet"]
Download = tuple[str, Callable[[Path], object]]
"""A file's name, and what writes it."""

_MEDIA_TYPES = {
    ".csv": "text/csv; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".jsonl": "application/jsonl",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".parquet": "application/vnd.apache.parquet",
}


def rows_download(name: str, format: str, rows: Iterable[Mapping[str, Any]], for_excel: bool = True) -> Download:
    return f"{name}.{format}", lambda path: write_rows(rows, format, path, for_excel=for_excel)


def file_response(name: str, write: Callable[[Path], object]) -> Response:
    """The whole file is written first, so that a failure is an error and never a short file."""
    folder = tempfile.mkdtemp(prefix="webominer-")
    path = Path(folder, name)
    try:
        write(path)
    except BaseException:
        shutil.rmtree(folder)
        raise
    cleaning = BackgroundTask(shutil.rmtree, folder)
    return FileResponse(path, filename=name, media_type=_MEDIA_TYPES[path.suffix], background=cleaning)
