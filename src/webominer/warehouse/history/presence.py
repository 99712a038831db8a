"""Whether a complete look that misses an offer shows it to be gone."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter

from webominer.warehouse.history.observations import Look, Observation
from webominer.warehouse.history.state import State
from webominer.warehouse.identity.grouping import SAME_VISIT

_AT = attrgetter("at")


def note_places(state: State, visit: list[Observation]) -> None:
    state.listings.update((str(one.listing_key), one) for one in visit)


def missed_by(state: State, look: Look) -> Observation | None:
    """The last observation at the place that this look found to be without the offer."""
    last = state.listings.get(str(look.listing_key))
    if last is None and state.current and state.current.own_key == look.listing_key:
        last = state.current
    return last if last and last.at < look.started else None


def is_elsewhere(state: State, look: Look, last: Observation, observations: Sequence[Observation]) -> bool:
    """Take the look's listing from those that hold the offer, and say whether another page still shows it."""
    state.listings.pop(str(look.listing_key), None)
    is_own_page = last.role == "detail" or last.own_key == look.listing_key
    for other in state.listings.values():
        is_recent = other.at >= look.started - SAME_VISIT
        if other.at >= look.started:
            return True
        if is_own_page:
            # A missing product page outweighs any listing but one of the same visit. Two signs outweigh that too.
            if is_recent and other.role != "detail" and look.started == look.ended:
                return True
        elif (other.role == "list" and other.listing_key is not None) or (
            is_recent and other.at - last.at > SAME_VISIT
        ):
            return True
    start = bisect_right(observations, look.ended, key=_AT)
    soon_after = observations[start : bisect_left(observations, look.ended + SAME_VISIT, key=_AT)]
    return any(one.listing_key != look.listing_key for one in soon_after)
