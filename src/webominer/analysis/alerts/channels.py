"""Where messages go: a webhook, or any address that Apprise knows."""

import logging
import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from webominer.analysis.alerts.messages import Message
from webominer.errors import UsageError
from webominer.output.text import printable

ANSWER_WITHIN = 60
"""Seconds. A service that is given up on too soon gets its message again."""

_VARIABLE = re.compile(r"env:(WEBOMINER_NOTIFY\w*)")


def service_of(address: str) -> str:
    """A name for the address that is safe to show: the address itself may hold a password or a key anywhere."""
    if address.startswith("env:"):
        if not _VARIABLE.fullmatch(address):
            raise UsageError("an address is read only from a variable whose name starts with WEBOMINER_NOTIFY")
        return address
    if (service := _service(address)) is None:
        scheme = re.match(r"\w+://", address)
        what = f"this {scheme[0]} address" if scheme else "an address with no scheme"
        raise UsageError(f"cannot send to {what}: try https://, mailto://, slack:// or ntfy://")
    parts = urlsplit(service.url(privacy=True))
    if not parts.scheme.startswith(("json", "xml", "form", "mailto")):
        return str(service.service_name)
    return f"{address.partition('://')[0].lower()}://{parts.netloc.rpartition('@')[2]}"


def send(address: str, message: Message, attachment: Path | None = None) -> str | None:
    """Send plain text, which Apprise escapes for services that take markup. Returns the cause if it failed."""
    import apprise
    from apprise.plugins.custom_json import NotifyJSON

    if (variable := _VARIABLE.fullmatch(address)) and not (address := os.environ.get(variable[1], "")):
        return f"{variable[1]} is not set"
    if (service := _service(address)) is None:
        return "this kind of address is not known"
    service.redirects = False  # a redirect would take the address's key to another host
    if "rto=" not in address:
        service.socket_read_timeout = max(service.socket_read_timeout, ANSWER_WITHIN)
    if isinstance(service, NotifyJSON):
        service.payload_extras["events"] = list(message.events)
    elif "overflow=" not in address:
        service.overflow_mode = apprise.OverflowMode.SPLIT
    result = apprise.Apprise(service, asset=service.asset).notify(
        message.body,
        message.title,
        body_format=apprise.NotifyFormat.TEXT,
        log_level=logging.WARNING,
        attach=str(attachment) if attachment and service.attachment_support else None,
    )
    if result:
        return None
    cause = next((entry.message for entry in result.logs()), "the service did not accept it")
    if redirect := re.search(r"error=(30\d)", cause):
        return f"it answered with a redirect ({redirect[1]}), which is never followed; give its final address"
    return _without_secrets(printable(cause), address)


def _service(address: str) -> Any:
    import apprise

    asset = apprise.AppriseAsset()
    asset.app_id = asset.app_desc = "WebOMiner"
    # Without these, services would fetch Apprise's logo from its home page.
    asset.image_url_mask = asset.image_url_logo = asset.app_url = ""
    service: Any = apprise.Apprise.instantiate(address, asset=asset)
    if service is None and (webhook := re.fullmatch(r"(?i)http(s?)://([^/?#\s]+)([^#\s]*)(?:#.*)?", address)):
        service = apprise.Apprise.instantiate(f"json{webhook[1].lower()}://{webhook[2]}", asset=asset)
        if service is not None:
            service.fullpath = webhook[3]  # as it was pasted, since a signature may cover its spelling
    return service


def _without_secrets(cause: str, address: str) -> str:
    """The cause is stored, and a service's error may quote a topic or a key."""
    shown = service_of(address).casefold()
    hidden = {part for part in re.findall(r"[\w-]{4,}", unquote(address)) if part.casefold() not in shown}
    return re.sub(r"[\w-]{4,}", lambda word: "…" if word[0] in hidden else word[0], cause)
