"""Following an offer's availability from visit to visit. What a page does not say changes nothing."""

from webominer.warehouse.history.methods import UNRECORDED
from webominer.warehouse.history.observations import STOCK_CORRECTED, Observation, strongest
from webominer.warehouse.history.prices import SETTLING
from webominer.warehouse.history.state import State

IN_STOCK = "InStock"


def follow_stock(state: State, visit: list[Observation]) -> tuple[str | None, Observation | None]:
    """The availability after this visit, and the observation that shows a change, if there is one."""
    was = state.current.terms.availability if state.current else None
    said: list[Observation] = []
    moved: list[Observation] = []
    for one in visit:
        last = state.stocks.get(one.source) or next((old for old in state.stocks.values() if _is_alike(old, one)), None)
        if last and not one.follows(last, STOCK_CORRECTED):
            last = None
        if last and one.terms.availability is None and _mark_is_gone(last, one):
            one = one.having(availability=IN_STOCK)
        now = one.terms.availability
        if now is None:
            is_kept = last and last.terms.availability and _is_alike(last, one)
            state.stocks[one.source] = last._replace(at=one.at) if last and is_kept else one
            continue
        said.append(one)
        # Most templates mark only what is sold out, so their silence was a statement too.
        before = last and (last.terms.availability or (IN_STOCK if _is_alike(last, one) else None))
        if before == (was or IN_STOCK) != now:
            moved.append(one)
        state.stocks[one.source] = one
    said = strongest(said)
    own_page = next((one for one in said if one.role == "detail"), None)
    mover = next((one for one in moved if one in said), None)
    if mover and (own_page is None or own_page.terms.availability != (was or IN_STOCK)):
        return (own_page or mover).terms.availability, mover
    if own_page:
        return own_page.terms.availability, None
    upholding = [one for one in state.stocks.values() if was and one.terms.availability == was]
    if upholding and not said:
        return was, None
    if any(visit[0].at - one.at < SETTLING and one.is_weak <= said[0].is_weak for one in upholding):
        return was, None
    return said[0].terms.availability if said else None, None


def _is_alike(old: Observation, new: Observation) -> bool:
    is_recorded = UNRECORDED not in (old.method, new.method)
    return old.role == new.role and (old.method.template == new.method.template or not is_recorded)


def _mark_is_gone(last: Observation, one: Observation) -> bool:
    """Whether a priced card has nothing where its template said that it was not in stock."""
    if last.terms.availability in (None, IN_STOCK) or one.terms.price is None or not _is_alike(last, one):
        return False
    if one.method.source != "card":
        return one.method == UNRECORDED
    return last.method.stock_slot not in one.method.text_slots.split("\n")
