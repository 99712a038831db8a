"""Copied files. Copying gives a file a new time, which would replay its old prices as today's changes."""

import os
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from functools import cached_property

from sqlalchemy import bindparam, select

from webominer import addresses
from webominer.sources.snapshot import Saved, Snapshot, Unreadable
from webominer.warehouse import shops
from webominer.warehouse.database import Database
from webominer.warehouse.keys import digest, key
from webominer.warehouse.schema.core import page

_SAME_BYTES = select(*page.c["at", "source", "company_id", "address_key"]).where(page.c.digest == bindparam("digest"))


class Copies:
    def __init__(self, database: Database, shop: str | None = None, url: str | None = None) -> None:
        self._database, self._shops = database, [shop] if shop else []
        self._address_key = key(addresses.page_address(url)) if url else None
        self._in_this_load: dict[str, tuple[datetime, str]] = {}
        self.count = 0
        self._example = ""

    def left_out(self, found: Iterable[Snapshot | Unreadable]) -> Iterator[Snapshot | Unreadable]:
        for one in found:
            if isinstance(one, Saved) and one.body.strip():
                of_body = digest(one.body)
                if not one.is_dated and self.is_copy(one.source, one.at, [of_body], self._shops):
                    continue
                self._in_this_load.setdefault(of_body, (one.at, one.source))
            yield one

    def is_copy(self, source: str, at: datetime, digests: Iterable[str], shop_names: Collection[str]) -> bool:
        """Whether older snapshots from another path are the same. At a path that was loaded before, it is news.

        `digests` has one for each page of the file. With `shop_names`, only those shops' snapshots count.
        """
        for one in digests:
            with self._database.read() as connection:
                stored = connection.execute(_SAME_BYTES, {"digest": one}).all()
                company_ids = {shops.find(connection, name) for name in shop_names} if stored else set()
            same = [
                (row.at, row.source or "an earlier page")
                for row in stored
                if (not shop_names or row.company_id in company_ids) and self._address_key in (None, row.address_key)
            ]
            same += filter(None, [self._in_this_load.get(one)])
            older = [(then, other) for then, other in same if then < at]
            if not older or any(then == at for then, _ in same) or source in self._paths:
                return False
        self.count += 1
        self._example = self._example or f"{source} is the same as {min(older)[1]} of {min(older)[0]:%Y-%m-%d}"
        return True

    def warnings(self) -> list[str]:
        if not self.count:
            return []
        files = "1 copied file was" if self.count == 1 else f"{self.count:,} copied files were"
        return [f"{files} skipped: {self._example}. If these prices were really seen again, give the date with --at."]

    @cached_property
    def _paths(self) -> set[str]:
        with self._database.read() as connection:
            sources = set(filter(None, connection.scalars(select(page.c.source).distinct())))
        return sources | set(map(os.path.abspath, sources))
