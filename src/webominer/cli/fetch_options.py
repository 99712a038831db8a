"""The options of every command that uses the network."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from webominer.cli.options import given, options

_options = options(
    click.option("--delay", type=float, metavar="S", help="Seconds between requests to a host. [default: 1]"),
    click.option("--timeout", type=float, metavar="S", help="Seconds for one whole response. [default: 30]"),
    click.option("--retries", type=int, metavar="N", help="Further tries after a passing fault. [default: 3]"),
    click.option("--header", multiple=True, metavar="'NAME: VALUE'", help="Send this header to the site's own origin."),
    click.option("--cookie", multiple=True, metavar="NAME=VALUE", help="Send this cookie to the site's own origin."),
    click.option("--proxy", envvar="WEBOMINER_PROXY", metavar="URL", help="An HTTP proxy. [default: $WEBOMINER_PROXY]"),
)


def fetch_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options. Those that were given arrive as `fetching`, the keywords for `FetchSettings`."""

    @wraps(command)
    def gathered(*args: Any, header: tuple[str, ...], cookie: tuple[str, ...], **values: Any) -> None:
        cookies = [part for line in cookie for part in line.split(";") if part.strip()]
        fetching = {name: values.pop(name) for name in ("delay", "timeout", "retries", "proxy")} | {
            "headers": dict(_pair(line, ":", "--header") for line in header) or None,
            "cookies": dict(_pair(part, "=", "--cookie") for part in cookies) or None,
        }
        command(*args, fetching=given(**fetching), **values)

    return _options(gathered)


def _pair(text: str, separator: str, option: str) -> tuple[str, str]:
    name, found, value = text.partition(separator)
    if not found:
        raise click.BadParameter(f"write it as NAME{separator}VALUE", param_hint=option)
    return name.strip(), value.strip()
