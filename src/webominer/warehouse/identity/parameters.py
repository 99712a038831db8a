"""Learning from a shop's canonical links which parameters of its products' addresses choose nothing."""

import re
from collections.abc import Iterable

from sqlalchemy import Connection, or_, select

from webominer import addresses
from webominer.warehouse import shops
from webominer.warehouse.identity.cards import Sign
from webominer.warehouse.schema.identity import card

# A variant's canonical link names its product, and it is still an offer of its own.
_VARIANT = re.compile(r"var|sku|colou?r|size|option|attr|^v$")


def spare_parameters(url: str, canonical: str | None) -> list[str]:
    if not canonical or addresses.segments(url) != addresses.segments(canonical):
        return []
    kept = addresses.parameters(canonical)
    spare = [name for name in addresses.parameters(url) if name not in kept and not _VARIANT.search(name)]
    # A link that leaves out every choice of a script names no product at all.
    is_script = addresses.choices(url) and len(addresses.segments(url)) <= 1
    return [] if is_script and not addresses.choices(canonical) else spare


def learn(connection: Connection, company_id: int, shown: Iterable[str]) -> tuple[set[str], list[Sign]]:
    """All the shop's spare parameters, and the stored cards that have a newly learned one."""
    known = set((shops.get(connection, company_id).spare_parameters or "").split("&")) - {""}
    if not (new := set(shown) - known):
        return known, []
    shops.update(connection, company_id, spare_parameters="&".join(sorted(known | new)))
    has_one = or_(*(card.c.description.icontains(f"{name}=", autoescape=True) for name in new))
    query = select(*card.c[*Sign._fields]).where(card.c.company_id == company_id, has_one)
    return known | new, [Sign._make(row) for row in connection.execute(query)]
