"""When each advertised reduction began, and the lowest price of the 30 days before it."""

from datetime import timedelta

from sqlalchemy import Subquery, and_, case, func, or_, select, type_coerce

from webominer.analysis.questions.selection import Selection
from webominer.warehouse.competition import is_believed, is_net
from webominer.warehouse.schema.columns import Money
from webominer.warehouse.schema.core import offer, period
from webominer.warehouse.sql_times import shifted

PRIOR_DAYS = timedelta(days=30)


def reductions(selection: Selection) -> Subquery:
    """`offer_id`, `currency`, `began` and `prior_lowest` of the selected offers that show an old price.

    A reduction that only deepens, from the same old price, is one reduction.
    """
    terms = selection.terms
    now = selection.select(offer.c.id.label("offer_id"), *terms.c["price", "old_price", "currency", "flag"])
    shown = now.where(terms.c.old_price.is_not(None)).correlate(None).subquery()
    past = period.alias()
    known = [past.c.price > 0, is_believed(past), *([past.c.valid_from <= selection.at] if selection.at else [])]

    continues = and_(
        past.c.old_price == shown.c.old_price,
        past.c.price >= shown.c.price,
        or_(past.c.price < past.c.old_price, past.c.price == shown.c.price),
        past.c.currency.is_not_distinct_from(shown.c.currency),
    )
    before = func.max(case((continues, None), else_=past.c.valid_from)).label("before")
    keys = shown.c["offer_id", "currency", "flag"]
    other_terms = select(*keys, before).join_from(shown, past, and_(past.c.offer_id == shown.c.offer_id, *known))
    last = other_terms.group_by(*keys).subquery()
    keys = last.c["offer_id", "currency", "flag"]
    since = select(*keys, func.min(past.c.valid_from).label("began"))
    since = since.join_from(last, past, and_(past.c.offer_id == last.c.offer_id, *known))
    run = since.where(or_(last.c.before.is_(None), past.c.valid_from > last.c.before)).group_by(*keys).subquery()
    in_prior_days = and_(
        past.c.offer_id == run.c.offer_id,
        past.c.valid_from < run.c.began,
        past.c.valid_to > shifted(run.c.began, -PRIOR_DAYS),
        past.c.currency.is_not_distinct_from(run.c.currency),
        *known,
    )
    # Prices with and without tax have no common lowest.
    is_alike = func.count(past.c.price).filter(is_net(past) != is_net(run)) == 0
    lowest = type_coerce(case((is_alike, func.min(past.c.price))), Money()).label("prior_lowest")
    return select(run, lowest).outerjoin_from(run, past, in_prior_days).group_by(*run.c).subquery()
