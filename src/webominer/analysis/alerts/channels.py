"""Where messages go: any address that Apprise knows."""

import logging
import os
import re
from urllib.parse import urlsplit

from webominer.errors import UsageError

_VARIABLE = re.compile(r"env:(WEBOMINER_NOTIFY\w*)")
_MENTION = re.compile(r"@(?=[\w&])|<(?=[!@#])")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def service_of(address: str) -> str:
    """A name for the address that is safe to show: the address itself may hold a password or a key anywhere."""
    if address.startswith("env:"):
        if not _VARIABLE.fullmatch(address):
            raise UsageError("an address is read only from a variable whose name starts with WEBOMINER_NOTIFY")
        return address

    import apprise

    service = apprise.Apprise.instantiate(address)
    if service is None:
        scheme = address.partition("://")[0] if "://" in address else ""
        hint = "for a webhook write json://HOST/PATH, or jsons:// for HTTPS" if scheme.startswith("http") else ""
        what = f"this {scheme}:// address" if scheme else "an address with no scheme"
        raise UsageError(f"Apprise cannot send to {what}: {hint or 'try mailto://, slack://, ntfy:// or json://'}")
    parts = urlsplit(service.url(privacy=True))  # type: ignore[no-untyped-call]
    names_a_server = parts.scheme.startswith(("json", "xml", "form", "mailto"))
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" if names_a_server else str(service.service_name)


def inert(text: str) -> str:
    """One line of a shop's text that can call nobody in a chat room."""
    return _MENTION.sub("\\g<0>\u200b", _CONTROLS.sub(" ", text))


def send(address: str, title: str, body: str) -> str | None:
    """Send plain text, which Apprise escapes for services that take markup. Return the cause if it failed."""
    import apprise

    asset = apprise.AppriseAsset()
    asset.app_id = asset.app_desc = "WebOMiner"
    # Without these, services would fetch Apprise's logo from its home page.
    asset.image_url_mask = asset.image_url_logo = asset.app_url = ""
    if (variable := _VARIABLE.fullmatch(address)) and not (address := os.environ.get(variable[1], "")):
        return f"{variable[1]} is not set"
    service = apprise.Apprise.instantiate(address, asset=asset)
    if service is None:
        return "Apprise does not know this kind of address"
    if "overflow=" not in address:
        service.overflow_mode = apprise.OverflowMode.SPLIT
    result = apprise.Apprise(service, asset=asset).notify(
        body, title, body_format=apprise.NotifyFormat.TEXT, log_level=logging.WARNING
    )
    if result:
        return None
    return next((_CONTROLS.sub(" ", entry.message) for entry in result.logs()), "the service did not accept it")
