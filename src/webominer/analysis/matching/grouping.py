"""Writing each offer's product."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, select

from webominer.analysis.matching.groups import Decision, Groups, Link
from webominer.analysis.matching.offers import read_offers
from webominer.analysis.matching.records import Record
from webominer.analysis.matching.thresholds import WAREHOUSE_MATCH
from webominer.warehouse.rows import delete_in, insert, where_in
from webominer.warehouse.schema.matching import match_decision, match_pair, offer_match


def regroup(
    connection: Connection,
    offer_ids: Collection[int],
    at_hand: Mapping[int, Record] | None = None,
    fingerprints: Mapping[int, int] | None = None,
) -> None:
    """Work out anew the products of these offers, and of all that are or were joined to them."""
    reached, links, decisions = _connected(connection, offer_ids)
    records = {offer_id: at_hand[offer_id] for offer_id in reached if at_hand and offer_id in at_hand}
    records |= read_offers(connection, reached - records.keys())
    groups = Groups(records, links, list(decisions))
    stored = {
        row.offer_id: row._asdict()
        for row in where_in(connection, select(offer_match), offer_match.c.offer_id, reached)
    }
    changed = []
    for offer_id, product_id in groups.product_ids().items():
        link = groups.best_links.get(offer_id)
        row = {
            "offer_id": offer_id,
            "product_id": product_id,
            "score": link and link.score,
            "reason": link and link.reason,
            "matched_to": link and (link.right_id if link.left_id == offer_id else link.left_id),
            "fingerprint": (fingerprints or {}).get(offer_id, stored.get(offer_id, {}).get("fingerprint")),
        }
        if row != stored.get(offer_id):
            changed.append(row)
    delete_in(connection, offer_match.c.offer_id, [row["offer_id"] for row in changed])
    insert(connection, offer_match, changed)


def _connected(connection: Connection, offer_ids: Collection[int]) -> tuple[set[int], set[Link], set[Decision]]:
    reached: set[int] = set()
    links: set[Link] = set()
    decisions: set[Decision] = set()
    accepted = select(match_pair).where(match_pair.c.score + 0 >= WAREHOUSE_MATCH)  # + 0: search by offer, not by score
    frontier = set(offer_ids)
    while frontier:
        reached |= frontier
        for side in ("left_id", "right_id"):
            links.update(map(Link._make, where_in(connection, accepted, match_pair.c[side], frontier)))
            decided = where_in(connection, select(match_decision), match_decision.c[side], frontier)
            decisions.update(map(Decision._make, decided))
        products = where_in(connection, select(offer_match.c.product_id), offer_match.c.offer_id, frontier)
        mates = where_in(
            connection, select(offer_match.c.offer_id), offer_match.c.product_id, {it for (it,) in products}
        )
        ends = {end for left, right, _, _ in (*links, *decisions) for end in (left, right)}
        frontier = (ends | {offer_id for (offer_id,) in mates}) - reached
    return reached, links, decisions
