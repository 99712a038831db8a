"""The web interface and its JSON API."""

from webominer.web.server import serve

__all__ = ["serve"]
