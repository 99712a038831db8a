"""Writing each offer's product."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, select

from webominer.analysis.matching.groups import Decision, Groups, Link
from webominer.analysis.matching.offers import read_offers
from webominer.analysis.matching.pairs.records import Record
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
    groups = Groups(records, [link for link in links if reached.issuperset(link[:2])], list(decisions))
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
    frontier = set(offer_ids)
    while frontier:
        reached |= frontier
        ends: set[int] = set()
        for side in ("left_id", "right_id"):
            scored = list(map(Link._make, where_in(connection, select(match_pair), match_pair.c[side], frontier)))
            decided = list(
                map(Decision._make, where_in(connection, select(match_decision), match_decision.c[side], frontier))
            )
            links.update(scored)
            decisions.update(decided)
            ends.update(*(it[:2] for it in scored if it.score >= WAREHOUSE_MATCH), *(it[:2] for it in decided))
        products = where_in(connection, select(offer_match.c.product_id), offer_match.c.offer_id, frontier)
        mates = where_in(
            connection, select(offer_match.c.offer_id), offer_match.c.product_id, {it for (it,) in products}
        )
        frontier = (ends | {offer_id for (offer_id,) in mates}) - reached
    return reached, links, decisions
