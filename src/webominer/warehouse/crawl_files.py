"""What crawls keep outside the warehouse. The mirror has a folder for each shop, with a WARC file for each crawl."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import select

from webominer.errors import WebominerError
from webominer.warehouse import shops
from webominer.warehouse.database import Database
from webominer.warehouse.schema.crawl import crawl_target
from webominer.warehouse.secrets import SecretStore

TIME_FORMAT = "%Y%m%dT%H%M%S.%fZ"


def shop_folder(database: Database, company_id: int) -> Path:
    with database.read() as connection:
        shop = shops.get(connection, company_id)
    return database.mirror / folder_name(shop.first_name or shop.name)


def folder_name(shop: str) -> str:
    """Safe on every file system, whatever the shop is called."""
    quoted = quote(shop, safe=" ")
    return f"%2E{quoted[1:]}" if quoted.startswith(".") else quoted


def file_name(shop: str, target_id: int, started_at: datetime) -> str:
    return f"{folder_name(shop)}/{started_at.strftime(TIME_FORMAT)}-{target_id}.warc.gz"


def append(path: Path, size: int, content: bytes) -> int:
    """Add to the file's first `size` bytes, dropping whatever a crash left after them. Returns the new size."""
    try:
        if not content and not path.exists():
            return 0
        # A page that was fetched with a login is private, and so is the list of the shops.
        path.parent.parent.mkdir(0o700, parents=True, exist_ok=True)
        path.parent.mkdir(0o700, exist_ok=True)
        with path.open("ab") as file:
            size = file.truncate(min(size, file.tell()))
            return size + file.write(content)
    except OSError as error:
        again = "What was stored is whole; the same command will go on from there."
        raise WebominerError(f"cannot write to the mirror at {path}: {error.strerror}. {again}") from error


@contextmanager
def removing_crawl_files(database: Database, company_id: int) -> Iterator[None]:
    """Around the transaction that removes a shop. Once that has committed, its mirror and its secrets are deleted."""
    folder = shop_folder(database, company_id)
    with database.read() as connection:
        targets = connection.execute(select(crawl_target).where(crawl_target.c.company_id == company_id)).all()
        secrets = SecretStore(connection)
    yield
    secrets.delete(*(target.options["secret"] for target in targets if "secret" in target.options))
    try:
        # By the addresses' ids, since another shop's name may differ only in case.
        for path in (path for target in targets for path in folder.glob(f"*Z-{target.id}.warc.gz")):
            path.unlink()
    except OSError as error:
        raise WebominerError(f"the shop is removed, but not its mirror in {folder}: {error.strerror}") from error
    with suppress(OSError):
        folder.rmdir()
