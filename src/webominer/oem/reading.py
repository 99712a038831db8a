"""Files, folders and archives as OEM. The format is told by the content."""

import io
import re
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath
from typing import Any

from webominer import limits
from webominer.errors import LimitError, WebominerError
from webominer.limits import NESTING_DEPTH
from webominer.oem.model import Graph, from_json
from webominer.oem.notation import parse
from webominer.oem.views import from_page
from webominer.patterns.documents import ITEM, children_of, json_root, xml_value
from webominer.patterns.files import parse_baskets
from webominer.patterns.tables import Table
from webominer.patterns.textfiles import FilePath, check_size, decode, read_bytes, read_unpacked

_DATA_SUFFIXES = {".json", ".jsonl", ".ndjson", ".xml", ".oem", ".html", ".htm"}
_HTML = re.compile(rb"<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)
_NOTATION = re.compile(r"\A.{0,2000}?\s(?:complex\s*\{|string\s+[\"“])", re.IGNORECASE | re.DOTALL)


def read(path: FilePath, *, encoding: str | None = None) -> Graph:
    """JSON, JSON Lines, XML, the OEM notation, CSV or a page; or a folder, tar or zip with one object a file."""
    content = _content(path, encoding)
    if isinstance(content, Graph):
        return content
    return from_json(list(content) if isinstance(content, Iterator) else content)


def read_transactions(
    path: FilePath, *, at: str = "*", max_depth: int = NESTING_DEPTH, encoding: str | None = None
) -> Iterator[Any]:
    """As `read(path).transactions(at)`, but with no graph in between where none is needed."""
    content = _content(path, encoding) if at == "*" else read(path, encoding=encoding)
    if isinstance(content, Graph):
        return content.transactions(at, max_depth)
    return children_of(content)


def _content(path: FilePath, encoding: str | None) -> Any:
    """A graph, a JSON-like root, or an iterator over the root's children."""
    name = str(path)
    if Path(path).is_dir():
        return _children(((str(file), read_bytes(file)) for file in data_files(Path(path))), name, encoding)
    data = read_bytes(path)
    if data.startswith(b"PK\3\4") or data[257:262] == b"ustar":
        return _children(_members(data, name), name, encoding)
    return _document(data, name, encoding)


def data_files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if _is_data(file.relative_to(folder)) and file.is_file())


def _is_data(path: PurePath) -> bool:
    is_hidden = any(part.startswith((".", "__MACOSX")) and part != ".." for part in path.parts)
    return not is_hidden and not _DATA_SUFFIXES.isdisjoint(suffix.lower() for suffix in path.suffixes[-2:])


def _members(data: bytes, name: str) -> Iterator[tuple[str, bytes]]:
    size = 0
    try:
        for count, (member, file) in enumerate(_archived_files(data)):
            if count >= limits.ARCHIVE_MEMBERS:
                raise LimitError(f"{name} has more than the limit of {limits.ARCHIVE_MEMBERS:,} files")
            if _is_data(PurePath(member)):
                content = read_unpacked(file, f"{name}/{member}")
                check_size(size := size + len(content), name)
                yield f"{name}/{member}", content
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise WebominerError(f"{name} is damaged or cut short: {error}") from error


def _archived_files(data: bytes) -> Iterator[tuple[str, Any]]:
    if data.startswith(b"PK\3\4"):
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            yield from ((member, packed.open(member)) for member in sorted(packed.namelist()) if member[-1:] != "/")
    else:
        with tarfile.open(fileobj=io.BytesIO(data)) as archive:
            files = sorted(filter(tarfile.TarInfo.isfile, archive), key=lambda member: member.name)
            yield from ((member.name, archive.extractfile(member)) for member in files)


def _children(files: Iterable[tuple[str, bytes]], name: str, encoding: str | None) -> Iterator[Any]:
    is_empty = True
    for member, data in files:
        content, is_empty = _document(data, member, encoding), False
        if isinstance(content, Graph):
            yield content.unfold(content.root)
        else:
            yield from content if isinstance(content, list | Iterator) else [content]
    if is_empty:
        raise WebominerError(f"{name} holds no JSON, XML, OEM or HTML file")


def _document(data: bytes, name: str, encoding: str | None) -> Any:
    suffixes = {suffix.lower() for suffix in PurePath(name).suffixes[-2:]}
    if suffixes & {".html", ".htm"} or (
        data.lstrip()[:1] == b"<" and ".xml" not in suffixes and _HTML.search(data[:500])
    ):
        from webominer.miner.extraction import extract_whole

        return from_page(extract_whole(decode(data, name, encoding) if encoding else data))
    text = unicodedata.normalize("NFC", decode(data, name, encoding))
    start = text[:10_000].lstrip()
    if not text.strip():
        raise WebominerError(f"{name} is empty")
    if start.startswith("<"):
        return xml_value(text, name)
    if start.startswith(("{", "[", "\x1e")) or suffixes & {".json", ".jsonl", ".ndjson"}:
        return json_root(text, name)
    if ".oem" in suffixes or _NOTATION.match(start):
        return parse(text, name)
    if suffixes & {".csv", ".tsv"} or re.search("[,;]", start.partition("\n")[0]):
        return Table(text, name).records()
    return [{ITEM: list(dict.fromkeys(basket))} for basket in parse_baskets(text, name)]
