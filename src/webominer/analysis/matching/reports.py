"""Reading matches: a product's offers, the doubtful pairs, and the user's decisions."""

from itertools import groupby, islice
from typing import Any

from sqlalchemy import ColumnElement, Connection, FromClause, exists, func, or_, select

from webominer.errors import WebominerError
from webominer.output.rows import Row, Rows
from webominer.warehouse.schema.core import company, offer
from webominer.warehouse.schema.matching import match_decision, match_pair, offer_match

MATCH_COLUMNS = ("product_id", "offer_id", "shop", "title", "price", "currency", "score", "reason", "matched_to")
_SHOWN = ("offer_id", "shop", "title", "price", "currency", "image", "url")
DOUBT_COLUMNS = ("score", "reason", "linked", *(f"{side}_{name}" for side in ("left", "right") for name in _SHOWN))
DECISION_COLUMNS = ("decided_at", "same", "pairs", *DOUBT_COLUMNS[3:])


def product_of(connection: Connection, offer_id: int) -> int:
    query = select(func.coalesce(offer_match.c.product_id, offer.c.id)).select_from(offer.outerjoin(offer_match))
    product_id: int | None = connection.scalar(query.where(offer.c.id == offer_id)) if 0 < offer_id < 2**63 else None
    if product_id is None:
        raise WebominerError(f"there is no offer {offer_id}; `webominer search` shows the offers' ids")
    return product_id


def matched_offers(connection: Connection, member: int | None) -> Rows:
    offers = _offers("matched")
    query = select(*(offers.c[name] for name in MATCH_COLUMNS)).order_by(offers.c.product_id, offers.c.offer_id)
    if member is None:
        query = query.where(offers.c.matched_to.is_not(None))
    else:
        product_id = product_of(connection, member)
        group = connection.scalars(select(offer_match.c.offer_id).where(offer_match.c.product_id == product_id))
        query = query.where(offers.c.offer_id.in_([member, *group]))
    return Rows((row._asdict() for row in connection.execute(query)), MATCH_COLUMNS)


def doubtful_pairs(connection: Connection, limit: int | None) -> Rows:
    left, right, pair = _offers("one"), _offers("other"), match_pair.c
    linked = left.c.product_id == right.c.product_id
    is_open = ~_has_partner(left, right) & ~_has_partner(right, left)
    query = (
        select(
            pair.score, pair.reason, linked.label("linked"), *_shown(left, right), left.c.product_id, right.c.product_id
        )
        .join_from(match_pair, left, left.c.offer_id == pair.left_id)
        .join(right, right.c.offer_id == pair.right_id)
        .where(~linked, ~left.c.gone, ~right.c.gone, is_open, ~_are_parted(left, right))
        .order_by(pair.score.desc(), pair.left_id, pair.right_id)
    )
    by_products: dict[frozenset[int], Row] = {}
    with connection.execute(query) as rows:
        for row in rows:
            if len(by_products) == limit:
                break
            by_products.setdefault(frozenset(row[-2:]), dict(zip(DOUBT_COLUMNS, row, strict=False)))
    return Rows(by_products.values(), DOUBT_COLUMNS)


def past_decisions(connection: Connection, limit: int | None) -> Rows:
    left, right, decision = _offers("one"), _offers("other"), match_decision.c
    query = (
        select(decision.decided_at, decision.same, *_shown(left, right))
        .join_from(match_decision, left, left.c.offer_id == decision.left_id)
        .join(right, right.c.offer_id == decision.right_id)
        .order_by(decision.decided_at.desc(), decision.left_id, decision.right_id)
    )
    with connection.execute(query) as rows:
        together = (list(pairs) for _, pairs in groupby(rows, key=lambda row: row.decided_at))
        listed = [
            dict(zip(DECISION_COLUMNS, (*first[:2], 1 + len(rest), *first[2:]), strict=True))
            for first, *rest in islice(together, limit)
        ]
    return Rows(listed, DECISION_COLUMNS)


def _shown(left: FromClause, right: FromClause) -> list[ColumnElement[Any]]:
    sides = (("left", left), ("right", right))
    return [side.c[name].label(f"{label}_{name}") for label, side in sides for name in _SHOWN]


def _offers(name: str) -> FromClause:
    fields = (
        "company_id",
        "sku",
        "title",
        "price",
        "currency",
        "price_is_from",
        "availability",
        "image",
        "url",
        "gone",
        "flag",
    )
    return (
        select(offer.c.id.label("offer_id"), company.c.name.label("shop"), *(offer.c[field] for field in fields))
        .add_columns(func.coalesce(offer_match.c.product_id, offer.c.id).label("product_id"))
        .add_columns(offer_match.c.score, offer_match.c.reason, offer_match.c.matched_to)
        .select_from(offer.join(company).outerjoin(offer_match))
        .subquery(name)
    )


def _has_partner(one: FromClause, other: FromClause) -> ColumnElement[bool]:
    """Whether the first offer's product is already known in the second offer's shop."""
    mate, listed = offer_match.alias(), offer.alias()
    return exists().where(
        mate.c.product_id == one.c.product_id,
        listed.c.id == mate.c.offer_id,
        listed.c.company_id + 0 == other.c.company_id,  # + 0: search by product, not by shop
        ~listed.c.gone,
    )


def _are_parted(one: FromClause, other: FromClause) -> ColumnElement[bool]:
    """Whether the user has unlinked any offer of one product from any of the other."""
    a, b = offer_match.alias(), offer_match.alias()
    return or_(
        *(
            exists().where(
                a.c.product_id == first.c.product_id,
                match_decision.c.left_id == a.c.offer_id,
                b.c.offer_id == match_decision.c.right_id,
                b.c.product_id == second.c.product_id,
            )
            for first, second in ((one, other), (other, one))
        )
    )
