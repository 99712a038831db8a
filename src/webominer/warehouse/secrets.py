"""Passwords, keys and cookies. They are kept outside the warehouse, whose rows hold only random references."""

import os
import re
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import click
from sqlalchemy import Connection

from webominer.errors import WebominerError

_REFERENCE = re.compile(r"secret:([0-9a-f]{32})")


class MissingSecretError(WebominerError):
    """The warehouse refers to a secret that this user, on this machine, does not have."""


class SecretStore:
    """A folder that only its owner can open, with one file for each secret."""

    def __init__(self, connection: Connection) -> None:
        url = connection.engine.url
        if chosen := os.environ.get("WEBOMINER_SECRETS"):
            self.folder = Path(chosen).expanduser()
        elif url.drivername == "sqlite":
            self.folder = Path(f"{Path(url.database or '').resolve()}.secrets")
        else:
            self.folder = Path(click.get_app_dir("webominer"), "secrets")

    def put(self, secret: str) -> str:
        """Returns the reference to store in the warehouse."""
        name = uuid4().hex
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            with open(self.folder / name, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(secret.encode(errors="surrogateescape"))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            advice = "set WEBOMINER_SECRETS to a folder that you can write to"
            raise WebominerError(f"cannot keep a secret in {self.folder}: {error.strerror}; {advice}") from None
        return f"secret:{name}"

    def get(self, reference: str) -> str:
        try:
            return self._path(reference).read_bytes().decode(errors="surrogateescape")
        except OSError as error:
            raise MissingSecretError(
                f"its password or key cannot be read from {self.folder} ({error.strerror}); "
                "run this as the user who gave it, or set WEBOMINER_SECRETS to a copy of that user's folder"
            ) from None

    def delete(self, *references: str) -> None:
        """Call this after the commit that removed the references."""
        for reference in references:
            with suppress(OSError):
                self._path(reference).unlink()

    def _path(self, reference: str) -> Path:
        found = _REFERENCE.fullmatch(reference)
        return self.folder / (found[1] if found else "no such secret")
