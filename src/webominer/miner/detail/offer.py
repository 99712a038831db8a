"""A product page as one large card: its amounts get a card's features, and those of their place on the page."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal

from webominer.miner.blocks.groups import Block
from webominer.miner.candidates.amounts import amount_candidate
from webominer.miner.candidates.arithmetic import compare_amounts, is_explained, relate_to_price
from webominer.miner.candidates.card import Candidate, Card, offered
from webominer.miner.candidates.scoring import assign_roles, best, score_role
from webominer.miner.detail.subject import Subject
from webominer.miner.fields.variants import old_price_in_data
from webominer.miner.model import Features, Weights, holding
from webominer.miner.seeds import seed
from webominer.page import objects as flag
from webominer.page.embedded import Item
from webominer.page.objects import Separator, TextObject

_MOST, _MOST_FOREIGN, _MOST_COPIES = 30, 3, 3
_GAP = 8
_IN_WORDS = frozenset(("in the title", "among words"))


def read_offer(subject: Subject, titles: list[Candidate], weights: Weights) -> Card:
    layout, heading, window = subject.layout, subject.heading, subject.window
    card = Card(layout, Block(window.start, window.stop, layout.content.root, is_run=True))
    card.context, card.flags = "product page", heading.element.flags & ~(flag.HEADING | flag.BOLD)
    nearest = sorted(offered(layout, window.start, window.stop), key=lambda each: abs(each.start - subject.at))
    own = [each for each in nearest if subject.is_own(each.start)][:_MOST]
    own += [each for each in nearest[:_MOST_FOREIGN] if each not in own and not subject.neighbours.in_card[each.start]]
    candidates = [amount_candidate(card, each, heading) for each in sorted(own, key=lambda each: each.start)]
    for box in _price_boxes(subject, candidates):
        leaves = layout.objects[max(0, box[0].start - 3) : box[-1].end + 3]
        texts = (
            x.text for x in leaves if type(x) is TextObject and len(x.text) < 40 and ("%" in x.text or "x" in x.text)
        )
        compare_amounts(box, " | ".join((heading.text, *texts)), layout.signs)
    # An advert may repeat its amount many times, which is no evidence.
    copies = Counter[float]()
    candidates_by_place = sorted(candidates, key=lambda x: (not subject.is_shown(x.start), abs(x.start - subject.at)))
    for candidate in sorted(candidates_by_place, key=lambda each: not _IN_WORDS.isdisjoint(each.features)):
        copies[value := float(candidate.text)] += 1
        if copies[value] > _MOST_COPIES:
            candidates.remove(candidate)
        else:
            candidate.features |= _place(subject, candidate)
    plain = (x for x in candidates if x.start >= subject.at and subject.is_shown(x.start) and not is_explained(x))
    if first := next((each for each in plain if "no sign" not in each.features), None):
        first.features["first after the heading"] = 1.0
    card.candidates = {"text": titles, "amount": candidates}
    add_stated(card, subject, "the marked data", subject.marked)
    add_stated(card, subject, "the page's tags", [subject.data.open_graph])
    score_role(card, "price", weights)
    return card


def add_stated(card: Card, subject: Subject, source: str, items: list[Item]) -> None:
    """The embedded data's prices: evidence for the amounts that equal them, and candidates themselves."""
    stated = {each for item in items for each in list(item.prices.values())[: None if item.is_marked else 1]}
    for candidate in card.candidates["amount"] if stated else ():
        if (amount := candidate.amount) is not None:
            is_stated = amount.value in stated or (not items[0].is_marked and 100 * amount.value in stated)
            candidate.features[f"{'in' if is_stated else 'not in'} {source}"] = 1.0
    priced = [item.product for item in items if item.product.price and (item.is_marked or item.is_in_major_units)]
    for product in sorted(priced, key=lambda each: each.price or 0)[:1] if items and items[0].is_marked else priced[:1]:
        features = {f"from {source}": 1.0, "low end": 1.0} if product.price_is_from else {f"from {source}": 1.0}
        card.candidates["amount"].append(_stated(subject, product.price, features))


def choose_prices(card: Card, subject: Subject, weights: Weights) -> None:
    score_role(card, "price", weights)
    if price := best(card, "price"):
        # One variant's old price is not that of a range.
        if "low end" not in price.features and (old := old_price_in_data(subject, Decimal(price.text))):
            card.candidates["amount"].append(_stated(subject, old, {"the data's old price": 1.0}))
            card.candidates["amount"][-1].scores["price"] = -50.0
        relate_to_price(card.candidates["amount"], price)
    score_role(card, "old_price", weights)
    assign_roles(card, seed("product").decoder)
    card.chosen["title"] = subject.heading


def _stated(subject: Subject, value: Decimal | None, features: Features) -> Candidate:
    return Candidate(subject.at, subject.at, subject.heading.element, None, str(value), features)


def _price_boxes(subject: Subject, candidates: Iterable[Candidate]) -> Iterator[list[Candidate]]:
    """Runs of amounts that stand together and are shown, or hidden, together."""
    boxes: dict[tuple[bool, bool], list[Candidate]] = {}
    for candidate in candidates:
        box = boxes.setdefault((subject.is_shown(candidate.start), subject.is_own(candidate.start)), [])
        if box and (candidate.start - box[-1].end > _GAP or box[-1].start < subject.at <= candidate.start):
            yield box.copy()
            box.clear()
        box.append(candidate)
    yield from boxes.values()


def _place(subject: Subject, candidate: Candidate) -> Features:
    at, said, layout = candidate.start, subject.said, subject.layout
    link = layout.objects[at].parent.link
    carts = sorted(said.get("cart", ())[:3], key=lambda other: abs(other - at))
    facts = {
        "before the heading": at < subject.at,
        "after another shelf's heading": any(subject.at < other < at for other in said.get("related", ())),
        "after the description": any(subject.at < other < at for other in said.get("description", ())),
        "before a cart button": any(0 < other - at < 25 for other in carts),
        "on a cart button": "button" in candidate.features
        and any(layout.around(min(x, at), max(x, at)).flags & flag.BUTTON for x in carts),
        "in another link": link is not None and subject.address.is_of_another(link.element.attr("href")),
        "in another product's card": not subject.is_own(at),
        "said to have no price": "no_price" in said or ("out_of_stock" in said and "cart" not in said),
    }
    features = holding(facts)
    features["distance"] = math.log1p(subject.distance(at) / 2)
    features["distance in the tree"] = _size(layout.around(min(at, subject.at), max(at, subject.at)))
    return features


def _size(element: Separator) -> float:
    return math.log(min(element.end - element.start, 600) / 20 + 1)
