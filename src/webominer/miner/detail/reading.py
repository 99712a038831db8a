"""Whether a page is about one product, and that product's title and prices."""

from collections.abc import Sequence
from dataclasses import dataclass

from webominer.miner.blocks.layout import Layout
from webominer.miner.candidates.card import Card, covered
from webominer.miner.candidates.headings import heading_candidates
from webominer.miner.detail import page_kind
from webominer.miner.detail.offer import add_stated, choose_prices, read_offer
from webominer.miner.detail.subject import Subject
from webominer.miner.fields.identifiers import captioned_codes
from webominer.miner.model import Weights, probability, score
from webominer.page.embedded import EmbeddedData

_MANY_CARDS = 16
_WORTH_READING_SCRIPTS = 0.1


@dataclass(slots=True)
class ProductPage:
    subject: Subject
    card: Card
    """The subject's offer. Its features and belief are those of the page's being a product page."""
    codes: dict[str, list[str]]


def read_product_page(
    layout: Layout, data: EmbeddedData, cards: Sequence[Card], weights: Weights
) -> ProductPage | None:
    """The page read as a product's, however unlikely that is. None if it has no subject or is plainly a list."""
    is_claimed = page_kind.claims_a_product(data)
    in_card = covered(layout, (card for card in cards if "short" not in card.group))
    is_thorough = is_claimed or len(cards) < _MANY_CARDS or page_kind.has_room_for_an_offer(layout, cards, in_card)
    titles = heading_candidates(layout, data, in_card, is_thorough)
    for title in titles:
        title.scores["title"] = score(title.features, weights["title on a product page"])
    if not titles:
        return None
    subject = Subject(layout, data, max(titles, key=lambda title: title.scores["title"]), cards)
    if not is_claimed and not page_kind.may_be_a_product_page(subject):
        return None
    card, codes = read_offer(subject, titles, weights), captioned_codes(subject)
    card.features = page_kind.evidence(subject, card, codes)
    if probability(score(card.features, weights["product page"])) > _WORTH_READING_SCRIPTS:
        add_stated(card, subject, "a script's state", subject.state)
        choose_prices(card, subject, weights)
        card.features = page_kind.evidence(subject, card, codes)
    card.belief = probability(score(card.features, weights["product page"])) if card.chosen else 0.0
    return ProductPage(subject, card, codes)
