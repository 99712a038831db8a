"""What `extract` and `explain` share: their sources, and the options that steer extraction."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import click

from webominer.cli.options import FILE, options
from webominer.cli.output import protect, warnings_as_notes
from webominer.errors import UsageError, WebominerError
from webominer.sources.snapshot import Snapshot, Unreadable

patterns_option = click.option(
    "--patterns",
    type=FILE,
    multiple=True,
    help="A pattern table that adds a tuple type or replaces a seed. Repeatable.",
)
reading_options = options(
    click.option("--url", help="Where a saved page came from. [default: what the page says]"),
    click.option("--corrections", type=FILE, help="A shop's corrections file."),
    patterns_option,
    click.option("--minimum", metavar="TYPE=N", multiple=True, help="A support count, such as product=2. Repeatable."),
)


def extraction_settings(values: Mapping[str, Any]) -> dict[str, Any]:
    """The keyword arguments of `extract`, from the values of the options above."""
    from webominer.miner.corrections import read_corrections
    from webominer.miner.custom import load_patterns
    from webominer.miner.seeds import SEED_TYPES

    tables = load_patterns(values["patterns"])
    types = list(dict.fromkeys([*SEED_TYPES, *(table.name for table in tables)]))
    minimums = {}
    for setting in values["minimum"]:
        name, _, count = setting.rpartition("=")
        if not count.isdecimal() or len(count) > 9 or int(count) < 1:
            raise UsageError(f"--minimum takes a type and a count of 1 or more, such as product=2, not {setting!r}")
        minimums[tuple_type(name or "product", types)] = int(count)
    corrections = values["corrections"]
    try:
        checked = read_corrections(corrections.read_bytes()) if corrections else None
    except WebominerError as error:
        raise WebominerError(f"{corrections}: {error}") from None
    return {"corrections": checked, "patterns": tables, "minimums": minimums}


def tuple_type(written: str, types: Sequence[str]) -> str:
    """`lists` is as good as `list`."""
    for name in (written.lower(), written.lower().removesuffix("s")):
        if name in types:
            return name
    raise UsageError(f"there is no tuple type {written!r}: choose from {', '.join(types)}, or add one with --patterns")


def read_sources(
    sources: Sequence[str], url: str | None, fetching: Mapping[str, Any]
) -> Iterator[Snapshot | Unreadable]:
    """The pages of files, folders, archives, stdin and addresses, in the order given."""
    from webominer.sources.reading import snapshots

    if url and not url.lower().startswith(("http://", "https://")):
        raise UsageError(f"--url must begin with http:// or https://, such as https://{url.lstrip('/')}")
    live = [source for source in sources if source.lower().startswith(("http://", "https://"))]
    if len(live) > 1:
        from webominer.fetch.credentials import require_one_site

        require_one_site(live, fetching)
    for source in sources:
        if source in live:
            from webominer.fetch import FetchError, FetchSettings, fetch
            from webominer.fetch.responses import snapshot_of

            try:
                with warnings_as_notes():
                    response = fetch(source, FetchSettings(**fetching))
            except FetchError as error:
                yield Unreadable(source, error.reason)
            else:
                yield replace(snapshot_of(response), source=source)
        else:
            for page in snapshots([source]):
                protect([page.source, page.source.partition(": ")[0]])
                yield replace(page, url=url) if url and isinstance(page, Snapshot) else page
