"""Which files a warehouse was loaded from."""

import os
from pathlib import Path

from sqlalchemy import Connection, or_, select

from webominer.warehouse.schema.core import page


def was_loaded(connection: Connection, file: Path) -> bool:
    spellings = {Path(os.path.abspath(file)), file.resolve()}
    mentions = or_(*(page.c.source.contains(each.name, autoescape=True) for each in spellings))
    for source in connection.scalars(select(page.c.source).where(mentions).distinct()):
        # A member of an archive is stored as "archive: member".
        for stored in map(Path, {source, source.partition(": ")[0]}):
            if os.path.exists(stored) and file.samefile(stored):
                return True
            # A relative path may have been given in any folder, so every file whose path ends with it counts.
            parts = tuple(part for part in stored.parts if part != "..")
            if not stored.is_absolute() and any(each.parts[-len(parts) :] == parts for each in spellings):
                return True
    return False
