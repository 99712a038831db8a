"""Which shop a catalogue belongs to when neither the user nor its rows say, and how that shop's files were read."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import PurePath

from sqlalchemy import Connection, select

from webominer.sources.catalogue import Options
from webominer.sources.file_names import is_generic, series_name, shop_folders
from webominer.warehouse import shops
from webominer.warehouse.keys import CATALOGUE
from webominer.warehouse.schema.catalogues import catalogue_options
from webominer.warehouse.schema.core import company, page


def shop_names(connection: Connection, sources: Iterable[str], warnings: list[str]) -> dict[str, str]:
    """A file's name without its date. Where files of one name lie in different folders, the folder's name."""
    query = select(page.c.source, company.c.first_name).join(company).where(page.c.listing_key == CATALOGUE).distinct()
    before: defaultdict[str, dict[str | None, set[str]]] = defaultdict(lambda: defaultdict(set))
    for source, name in connection.execute(query):
        if source:
            before[series_name(source).casefold()][_folder(source)].add(name)
    together = defaultdict(list)
    for source in sources:
        together[series_name(source).casefold()].append(source)
    names = {}
    for plain, alike in together.items():
        series = series_name(alike[0])
        for source, folder in _telling_folders(alike).items():
            own = folder or _folder(source)
            by_folder = series if own is None else own if is_generic(series) else f"{own}/{series}"
            stem, earlier = PurePath(source).stem, before[plain].get(_folder(source), set())
            if known := next((name for name in (stem, by_folder, series) if name in earlier), None):
                names[source] = known
            elif folder:
                names[source] = by_folder
            elif is_generic(series) and own and not earlier and before[plain].keys() - {None}:
                names[source] = by_folder
                warnings.append(
                    f"{source}: a file of this name came from another folder before, so this one is taken for "
                    f"another shop, {by_folder!r}. If it is the same shop, name it with --shop."
                )
            else:
                names[source] = series
    return names


def _folder(source: str) -> str | None:
    return next(shop_folders(source), None)


def _telling_folders(sources: list[str]) -> dict[str, str | None]:
    """The nearest folder that is not the same for all the files."""
    folders = {source: list(shop_folders(source)) for source in sources}
    for level in range(max(map(len, folders.values()))):
        found = {source: names[level] if level < len(names) else None for source, names in folders.items()}
        if len(set(found.values())) > 1:
            return found
    return dict.fromkeys(sources)


def known_spellings(connection: Connection) -> dict[str, str]:
    """The shops' names, by their names in lower case and by their hosts."""
    found = connection.execute(select(company.c.name, company.c.first_name, company.c.host)).all()
    return {text.casefold(): row.name for column in (2, 1, 0) for row in found if (text := row[column])}


def remembered(connection: Connection, shop: str) -> Options | None:
    table = catalogue_options.c
    own = (table.company_id == (shops.find(connection, shop) or 0)) & (table.name == "")
    stored = connection.scalar(select(table.options).where(own | (table.name == shop)).order_by(table.name).limit(1))
    return Options(**stored) if stored else None


def remember(connection: Connection, shop: str, company_ids: Iterable[int], options: Options) -> None:
    """`shop` is the file's own name for it. `company_ids` are the shops that the file turned out to hold."""
    old = options.remembered or Options()
    stored = {name: value or getattr(old, name) for name, value in asdict(options).items() if name != "remembered"}
    stored["columns"] = old.columns | options.columns
    if not any(stored.values()):
        return
    table, own_id = catalogue_options.c, shops.find(connection, shop)
    for company_id in company_ids:
        name = "" if company_id == own_id else shop
        connection.execute(catalogue_options.delete().where(table.company_id == company_id, table.name == name))
        connection.execute(catalogue_options.insert().values(company_id=company_id, name=name, options=stored))
