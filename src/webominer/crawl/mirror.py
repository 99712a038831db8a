"""Responses as WARC records, each a gzip member of its own so that it can be read by its offset."""

import gzip
import os
import zlib
from collections.abc import Iterator, Mapping
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, NamedTuple

from warcio.archiveiterator import ArchiveIterator
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from webominer.crawl.responses import Response

# Cookies stay out, since mirrors get passed around.
_KEPT_HEADERS = ("content-type", "content-language", "etag", "last-modified")
_SET_ASIDE = b"webominer-use: set aside\r\n"


class Record(NamedTuple):
    response: Response | None
    """None for the note that the page before was set aside."""
    start: int
    end: int


def response_record(response: Response) -> bytes:
    kept = [(name, text) for name, text in response.headers.items() if name in _KEPT_HEADERS and text.isascii()]
    http = StatusAndHeaders("200 OK", [*kept, ("content-length", str(len(response.body)))], protocol="HTTP/1.1")
    headers = {"WARC-Date": response.at.strftime("%Y-%m-%dT%H:%M:%S.%fZ")}
    return _record("response", response.url, response.body, headers, http)


def set_aside_record(url: str) -> bytes:
    """Says that a page is not part of the catalogue: another edition of the shop, or a list that is read elsewhere."""
    return _record("metadata", url, _SET_ASIDE, {"Content-Type": "application/warc-fields"}, None)


def _record(kind: str, url: str, body: bytes, headers: Mapping[str, str], http: StatusAndHeaders | None) -> bytes:
    buffer = BytesIO()
    writer = WARCWriter(buffer, gzip=False, warc_version="1.1")
    writer.write_record(
        writer.create_warc_record(url, kind, BytesIO(body), len(body), warc_headers_dict=headers, http_headers=http)
    )
    return gzip.compress(buffer.getvalue(), compresslevel=3)


def read_records(file: BinaryIO) -> Iterator[Record]:
    """The whole records from the file's position on. It stops at one that is cut or damaged: check `end`."""
    while True:
        start = file.tell()
        member = _gzip_member(file)
        record = member and next(ArchiveIterator(BytesIO(member)), None)
        if not record:
            return
        url = record.rec_headers.get_header("WARC-Target-URI")
        response = None
        if record.rec_type == "response":
            headers = {name.lower(): text for name, text in record.http_headers.headers}
            at = datetime.fromisoformat(record.rec_headers.get_header("WARC-Date"))
            response = Response(url, 200, headers, record.raw_stream.read(), at)
        yield Record(response, start, file.tell())


def _gzip_member(file: BinaryIO) -> bytes | None:
    inflater = zlib.decompressobj(31)
    parts = []
    try:
        while not inflater.eof and (chunk := file.read(32768)):
            parts.append(inflater.decompress(chunk))
    except zlib.error:
        return None
    file.seek(-len(inflater.unused_data), os.SEEK_CUR)
    return b"".join(parts) if inflater.eof else None


def read_response(path: Path, start: int) -> Response | None:
    """None if the file has been pruned or damaged since."""
    try:
        with path.open("rb") as file:
            file.seek(start)
            return next((record.response for record in read_records(file)), None)
    except OSError:
        return None
