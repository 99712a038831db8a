"""The stored pages to which a WARC file's revisit records may refer."""

import base64
import hashlib
from collections.abc import Iterable, Iterator

from sqlalchemy import select

from webominer import addresses
from webominer.sources.revisits import Revisit, address_key
from webominer.sources.snapshot import Saved
from webominer.warehouse import rows
from webominer.warehouse.database import Database
from webominer.warehouse.keys import digest, key
from webominer.warehouse.schema.core import page, page_body
from webominer.warehouse.stored_pages import kept_snapshot


def kept_originals(database: Database, revisits: Iterable[Revisit]) -> Iterator[Saved]:
    """Each address's kept page, under every name that a revisit record could give it."""
    urls = {key(addresses.page_address(revisit.url)): revisit.url for revisit in revisits}
    with database.read() as connection:
        found = rows.where_in(connection, select(*page_body.c["page_id", "address_key"]), page_body.c.address_key, urls)
    for page_id, of_address in found:
        url = urls[of_address]
        with database.read() as connection:
            kept = kept_snapshot(connection, page_id)
            query = select(page.c.at).where(page.c.digest == digest(kept.body), page.c.address_key == of_address)
            keys = [address_key(url, at) for at in connection.scalars(query)]
        for name in ("sha1", "sha256"):
            hashed = hashlib.new(name, kept.body, usedforsecurity=False).digest()
            keys += [f"{name}:{base64.b32encode(hashed).decode()}", f"{name}:{hashed.hex()}"]
        yield Saved(kept.body, url, kept.at, kept.source, kept.charset, record_keys=tuple(keys))
