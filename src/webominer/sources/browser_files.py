"""What browsers save: MHTML, which is one page, and HAR, which is a session's traffic."""

import base64
import email
import json
import re
from collections.abc import Iterator
from datetime import datetime
from email.errors import CloseBoundaryNotFoundDefect
from email.message import Message
from typing import Any

from webominer import limits
from webominer.errors import WebominerError
from webominer.formats.compression import too_large
from webominer.formats.json_items import json_items
from webominer.formats.text import decode
from webominer.sources.kinds import charset_of, could_be_page, is_page_type
from webominer.sources.snapshot import Saved, Snapshot, Unreadable, recorded_time
from webominer.sources.streams import check_members


def read_mhtml(data: bytes, name: str, at: datetime, is_dated: bool) -> Iterator[Snapshot | Unreadable]:
    try:
        message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip())
        parts = list(message.walk())
    except RecursionError:
        raise WebominerError("its parts are nested too deeply") from None
    is_cut = any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects)
    main = _main_part(message, parts)
    if main is not None and not (is_cut and main is parts[-1]):
        body = main.get_payload(decode=True)
        assert isinstance(body, bytes)
        addresses = (main["Content-Location"], message["Snapshot-Content-Location"], message["Content-Location"])
        url = next((url for one in addresses if (url := "".join(str(one).split())).lower().startswith("http")), None)
        recorded = recorded_time(message["Date"])
        yield Saved(body, url, recorded or at, name, main.get_content_charset(), is_dated or bool(recorded))
    elif not is_cut:
        raise WebominerError("it holds no HTML part")
    if is_cut:
        raise EOFError


def _main_part(message: Message, parts: list[Message]) -> Message | None:
    """The part that `start` names, else the first page. The other pages are its frames."""
    start = str(message.get_param("start") or "").strip("<> ")
    if start and message.is_multipart():
        named = (
            part for part in parts[1:] if start in (str(part["Content-ID"]).strip("<> "), part["Content-Location"])
        )
        if (root := next(named, None)) is None:
            raise WebominerError(f"its main part, {start[:100]}, is missing")
        parts = list(root.walk())
    return next((part for part in parts if "html" in part.get_content_type()), None)


def read_har(data: bytes, name: str, at: datetime) -> Iterator[Snapshot | Unreadable]:
    text = decode(data, json.detect_encoding(data))
    if not (entries := re.search(r'"entries"\s*:\s*\[', text)):
        raise WebominerError("it is cut short or is not a HAR file: it has no log.entries")
    for number, entry in enumerate(json_items(text, entries.end()), 1):
        check_members(number)
        try:
            if found := _har_page(entry, name, at):
                yield found
        except (KeyError, TypeError, ValueError, AttributeError):
            yield Unreadable(name, f"entry {number} is malformed")


def _har_page(entry: dict[str, Any], name: str, at: datetime) -> Snapshot | Unreadable | None:
    url, response = entry["request"]["url"], entry["response"]
    status, content = str(response["status"]), response.get("content") or {}
    content_type, text = content.get("mimeType") or "", content.get("text")
    if status not in ("200", "203", "304") or not could_be_page(content_type) or not url.startswith("http"):
        return None
    if not text:
        is_missed = "html" in content_type and (content.get("size") or 0) > 0 and status != "304"
        return Unreadable(f"{name}: {url}", "the HAR file was saved without this page's content") if is_missed else None
    is_bytes = content.get("encoding") == "base64"
    body = base64.b64decode(text) if is_bytes else text.encode(errors="replace")
    if not is_page_type(content_type, body):
        return None
    if len(body) > limits.PAGE_BYTES:
        return Unreadable(f"{name}: {url}", str(too_large("the page", limits.PAGE_BYTES)))
    charset = charset_of(content_type) if is_bytes else None
    return Snapshot(body, url, recorded_time(entry.get("startedDateTime")) or at, name, charset)
