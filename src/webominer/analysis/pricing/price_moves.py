"""Who cuts or raises a price first, and who follows.

Time is counted in whole days: shops that one `refresh` visits minutes apart cut together, not in turn.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from sqlalchemy import func, select

from webominer.analysis.questions.selection import Selection
from webominer.errors import UsageError
from webominer.output.rows import Row, Rows
from webominer.warehouse import shops
from webominer.warehouse.rows import within
from webominer.warehouse.schema.core import change, observation, offer
from webominer.warehouse.schema.matching import offer_match


class Cut(NamedTuple):
    day: int
    shop: str
    last_seen_dearer: int
    """The last day on which the old price was seen."""


class Round(NamedTuple):
    """Cuts of one product, each within so many days of the last."""

    product_id: int
    sellers: frozenset[str]
    cuts: list[Cut]


def rounds(selection: Selection, within_days: int, *, rises: bool = False) -> Iterator[Round]:
    """Only products that two shops sell have rounds. With `rises`, the moves are rises and not cuts."""
    connection, names = selection.connection, selection.shop_names
    chosen = selection.select(offer.c.id).correlate(None)
    matched = select(offer_match.c.product_id, offer.c.company_id).join(offer, offer.c.id == offer_match.c.offer_id)
    sellers = defaultdict(set)
    for product_id, company_id in connection.execute(matched.where(offer.c.id.in_(chosen))):
        sellers[product_id].add(names[company_id])
    before = select(func.max(observation.c.at)).where(
        observation.c.offer_id == change.c.offer_id, observation.c.at < change.c.at
    )
    is_move = change.c.price > change.c.previous_price if rises else change.c.price < change.c.previous_price
    moves = (
        select(offer_match.c.product_id, change.c.company_id, change.c.at, before.scalar_subquery())
        .join(offer_match, offer_match.c.offer_id == change.c.offer_id)
        .where(change.c.kind == "price", is_move, change.c.offer_id.in_(chosen))
    )
    moves = moves.where(*within(change.c.at, selection.since, selection.at))
    by_product = defaultdict(set)
    for product_id, company_id, at, seen in connection.execute(moves):
        if len(sellers[product_id]) > 1:
            by_product[product_id].add(Cut(at.toordinal(), names[company_id], seen.toordinal() if seen else 0))
    for product_id, cuts in sorted(by_product.items()):
        runs: list[list[Cut]] = []
        for cut in sorted(cuts):
            if not runs or cut.day - runs[-1][-1].day > within_days:
                runs.append([])
            runs[-1].append(cut)
        yield from (Round(product_id, frozenset(sellers[product_id]), run) for run in runs)


def first_movers(selection: Selection, within_days: int, involving: str | None) -> Rows:
    if within_days < 1:
        raise UsageError("a follower needs at least 1 day")
    shop = selection.shop_names[shops.require(selection.connection, involving)] if involving else None
    renamed = {"followed": "support", "moves": "cuts", "share": "confidence"}
    columns = ("leader", "follower", *renamed, "median_days", "products", "confirmed")
    rows = [
        {"direction": direction} | {name: row[renamed.get(name, name)] for name in columns}
        for direction in ("cut", "rise")
        for row in leaders(list(rounds(selection, within_days, rises=direction == "rise")), within_days)
        if shop in (None, row["leader"], row["follower"])
    ]
    return Rows(rows, ("direction", *columns), warnings=selection.warnings)


def events(cuts: list[Cut]) -> dict[int, list[str]]:
    by_day = defaultdict(list)
    for cut in cuts:
        by_day[cut.day].append(f"{cut.shop} cuts")
    return by_day


def leaders(all_rounds: list[Round], within_days: int) -> list[Row]:
    """A row for each leader and follower. A cut leads a rival that has not cut in the days up to it."""
    chances: Counter[tuple[str, str]] = Counter()
    followed: dict[tuple[str, str], list[tuple[int, int, bool]]] = defaultdict(list)
    for product_id, sellers, cuts in all_rounds:
        latest: dict[str, int] = {}
        for position, cut in enumerate(cuts):
            recent = {shop for shop, day in latest.items() if cut.day - day <= within_days}
            latest[cut.shop] = cut.day
            if cut.shop in recent:
                continue  # a second step of a cut that is already counted
            answers: dict[str, Cut] = {}
            for later in cuts[position + 1 :]:
                if later.day - cut.day > within_days:
                    break
                answers.setdefault(later.shop, later)
            for rival in sellers - recent - {cut.shop}:
                answer = answers.get(rival)
                if answer is None or answer.day > cut.day:
                    chances[cut.shop, rival] += 1
                if answer is not None and answer.day > cut.day:
                    is_confirmed = answer.last_seen_dearer >= cut.day
                    followed[cut.shop, rival].append((product_id, answer.day - cut.day, is_confirmed))
    rows: list[Row] = [
        {
            "leader": leader,
            "follower": follower,
            "support": len(cases),
            "cuts": chances[leader, follower],
            "confidence": round(len(cases) / chances[leader, follower], 4),
            "median_days": float(median(days for _, days, _ in cases)),
            "products": len({product_id for product_id, _, _ in cases}),
            "confirmed": sum(is_confirmed for _, _, is_confirmed in cases),
        }
        for (leader, follower), cases in sorted(followed.items())
    ]
    return sorted(rows, key=lambda row: -row["support"])
