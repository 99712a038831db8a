"""Responses as WARC records, each a gzip member of its own so that it can be read by its offset."""

import gzip
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, NamedTuple

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from webominer.fetch.responses import Response

# Cookies stay out, since mirrors get passed around.
_KEPT_HEADERS = ("content-type", "content-language", "etag", "last-modified", "link")


class Record(NamedTuple):
    response: Response | None
    """None for a record of another type."""
    end: int


def response_record(response: Response) -> bytes:
    kept = [
        (name, text) for name, text in response.headers.items() if name in _KEPT_HEADERS and text and text.isascii()
    ]
    http = StatusAndHeaders("200 OK", [*kept, ("content-length", str(len(response.body)))], protocol="HTTP/1.1")
    headers = {"WARC-Date": response.at.strftime("%Y-%m-%dT%H:%M:%S.%fZ")}
    if response.trouble:
        headers["WARC-Truncated"] = "unspecified"
    buffer, body = BytesIO(), BytesIO(response.body)
    writer = WARCWriter(buffer, gzip=False, warc_version="1.1")
    record = writer.create_warc_record(
        response.url, "response", body, len(response.body), warc_headers_dict=headers, http_headers=http
    )
    writer.write_record(record)
    return gzip.compress(buffer.getvalue(), compresslevel=3)


def read_records(file: BinaryIO) -> Iterator[Record]:
    """The whole records from the file's position on. It stops at one that is cut or damaged: check `end`."""
    records = ArchiveIterator(file, check_digests="raise")
    with suppress(ArchiveLoadFailed, EOFError, ValueError, AttributeError):
        for record in records:
            headers, body, response = record.rec_headers, record.raw_stream.read(), None
            if record.digest_checker.passed is not True:
                return
            if record.rec_type == "response":
                http = {name.lower(): text for name, text in record.http_headers.headers}
                at = datetime.fromisoformat(headers["WARC-Date"])
                trouble = "it was not received whole" if headers["WARC-Truncated"] else None
                response = Response(headers["WARC-Target-URI"], 200, http, body, at, trouble)
            yield Record(response, records.get_record_offset() + records.get_record_length())


def read_response(path: Path, start: int) -> Response | None:
    """None if the file has been pruned or damaged since."""
    try:
        with path.open("rb") as file:
            file.seek(start)
            return next((record.response for record in read_records(file)), None)
    except OSError:
        return None
