"""Files, folders and archives as OEM. The format is told by the content."""

import io
import re
import tarfile
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath
from typing import Any

from webominer import limits
from webominer.errors import WebominerError
from webominer.formats.compression import DAMAGE, decompress, read_at_most, read_file, too_large
from webominer.formats.text import decode
from webominer.garbage import collector_paused
from webominer.limits import NESTING_DEPTH
from webominer.oem.model import Graph, Object, object_of, room_for_objects
from webominer.oem.notation import parse
from webominer.oem.queries import transactions_at
from webominer.oem.views import from_page
from webominer.patterns.data_files import DataFile, FilePath
from webominer.patterns.documents import ITEM, skip
from webominer.patterns.files import parse_baskets
from webominer.patterns.json_stream import json_root
from webominer.patterns.tables import Table
from webominer.patterns.xml_stream import xml_root
from webominer.sources.bundles import tar_members, zip_members

_DATA_SUFFIXES = {".json", ".jsonl", ".ndjson", ".xml", ".oem", ".html", ".htm"}
_HTML = re.compile(rb"<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)
_NOTATION = re.compile(r"\A.{0,2000}?\s(?:complex\s*\{|string\s+[\"“])", re.IGNORECASE | re.DOTALL)


@collector_paused()
def read(path: FilePath, *, encoding: str | None = None) -> Graph:
    """JSON, JSON Lines, XML, the OEM notation, CSV or a page; or a folder, tar or zip with one object a file."""
    content = content_of(path, encoding, limits.WHOLE_FILE_BYTES)
    if isinstance(content, Graph):
        return content
    return Graph(Object() if content is None else object_of(content, room_for_objects(str(path))))


def read_transactions(
    path: FilePath, *, at: str = "*", max_depth: int = NESTING_DEPTH, encoding: str | None = None
) -> Iterator[Any]:
    """As `read(path).transactions(at)`, but only one transaction is in memory at a time."""
    content = read(path, encoding=encoding) if at.startswith("&") else content_of(path, encoding)
    return content.transactions(at, max_depth) if isinstance(content, Graph) else transactions_at(content, at)


def content_of(path: FilePath, encoding: str | None, limit: int | None = None) -> Any:
    """A graph, or a JSON-like root that may still be being read."""
    name, limit = str(path), limit or limits.DATA_FILE_BYTES
    if Path(path).is_dir():
        files = ((str(file), read_file(file, limit)) for file in data_files(Path(path)))
        return _children(files, name, encoding, limit if limit < limits.DATA_FILE_BYTES else None)
    data = read_file(path, limit)
    if data.startswith(b"PK\3\4") or data[257:262] == b"ustar":
        return _children(_members(data, name, limit), name, encoding, limit)
    return _document(data, name, encoding)


def data_files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if _is_data(file.relative_to(folder)) and file.is_file())


def _is_data(path: PurePath) -> bool:
    is_hidden = any(part.startswith((".", "__MACOSX")) and part != ".." for part in path.parts)
    return not is_hidden and not _DATA_SUFFIXES.isdisjoint(suffix.lower() for suffix in path.suffixes[-2:])


def _members(data: bytes, name: str, limit: int) -> Iterator[tuple[str, bytes]]:
    try:
        for member in zip_members(io.BytesIO(data)) if data.startswith(b"PK\3\4") else tar_members(io.BytesIO(data)):
            if _is_data(PurePath(member.name)):
                with member.open() as file:
                    content = decompress(read_at_most(file, limit, member.name), limit, member.name)
                yield f"{name}/{member.name}", content
    except WebominerError as error:
        raise type(error)(f"{name}: {error}") from None
    except (tarfile.TarError, zipfile.BadZipFile, *DAMAGE) as error:
        raise WebominerError(f"{name} is damaged or cut short: {error}") from error


def _children(files: Iterable[tuple[str, bytes]], name: str, encoding: str | None, limit: int | None) -> Iterator[Any]:
    size = 0
    for member, data in files:
        size += len(data)
        if limit and size > limit:
            raise too_large(f"{name}, unpacked,", limit)
        content = _document(data, member, encoding)
        if isinstance(content, Graph):
            yield content.unfold(content.root)
        else:
            yield from content if isinstance(content, list | Iterator) else [content]
            skip(content)
    if not size:
        raise WebominerError(f"{name} holds no JSON, XML, OEM or HTML file")


def _document(data: bytes, name: str, encoding: str | None) -> Any:
    suffixes = {suffix.lower() for suffix in PurePath(name).suffixes[-2:]}
    if suffixes & {".html", ".htm"} or (
        data[:500].lstrip()[:1] == b"<" and ".xml" not in suffixes and _HTML.search(data[:500])
    ):
        from webominer.miner.extraction import extract_whole

        return from_page(extract_whole(decode(data, encoding) if encoding else data))
    file = DataFile(data, name, encoding)
    start = file.start[:10_000].lstrip()
    if start.startswith("<"):
        return xml_root(file)
    if start.startswith(("{", "[", "\x1e")) or suffixes & {".json", ".jsonl", ".ndjson"}:
        return json_root(file)
    if ".oem" in suffixes or _NOTATION.match(start):
        return parse(file.text(), name)
    if suffixes & {".csv", ".tsv"} or re.search("[,;]", start.partition("\n")[0]):
        return Table(file).records()
    return ({ITEM: list(dict.fromkeys(basket))} for basket in parse_baskets(file))
