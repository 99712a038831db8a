"""From a group of blocks to cards. A few cards are scored in full, and those that are built like them follow."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from webominer.miner.candidates import amounts, texts
from webominer.miner.candidates.arithmetic import compare_amounts, is_explained, relate_to_price
from webominer.miner.candidates.card import Candidate, Card
from webominer.miner.candidates.pictures import add_image_candidates
from webominer.miner.candidates.scoring import agree_on_slots, assign_roles, best, pool, score_role
from webominer.miner.candidates.slots import TitleSlot, amount_path
from webominer.miner.candidates.two_parts import TWO_PARTS, join_close_rivals
from webominer.miner.fields.marks import add_mark_candidates
from webominer.miner.method import Method
from webominer.miner.words import meanings
from webominer.page.images import image_url
from webominer.page.objects import BUTTON, HIDDEN, ContentObject, TextObject

_PROBE = 4
_LEADERS = {0: 6, 1: 1}
"""How many cards of a kind are scored, by their number of amounts. Blocks with none are often no cards at all."""
_OWN_SHARE = 0.5


def read_cards(cards: list[Card], method: Method) -> None:
    uses = texts.shared_texts(cards)
    probe = cards[:: max(1, len(cards) // _PROBE)][:_PROBE] if len(cards) > _PROBE + 1 else cards
    for card in probe:
        texts.add_text_candidates(card, uses)
    titles = _score_titles(probe, method)
    followers = {}
    if probe is not cards:
        slots = Counter(map(TitleSlot.of, probe, titles))
        followers = find_followers(cards, [slot for slot, count in slots.most_common() if slot and count > 1], probe)
    leaders = [card for card in cards if card not in followers]
    if len(leaders) > len(probe):
        for card in leaders:
            if "text" not in card.candidates:
                texts.add_text_candidates(card, uses)
        titles = _score_titles(leaders, method)
    read_offers(leaders, titles, method)
    follow(followers, method)


def find_followers(cards: Sequence[Card], slots: Sequence[TitleSlot], probe: Sequence[Card]) -> dict[Card, Candidate]:
    """The cards that have a title in one of the slots and amounts like an earlier card's, each with its title."""
    leaders: dict[Hashable, list[Card]] = defaultdict(list)
    followers = {}
    for card in dict.fromkeys((*probe, *cards)):
        title = next(filter(None, (slot.find(card) for slot in slots)), None)
        if title:
            card.path = amount_path(card)
            alike = leaders[title.slot, card.path]
            # Sums can agree by chance, so several cards decide between several amounts.
            if card in probe or len(alike) < _LEADERS.get(len(card.amounts), 2):
                alike.append(card)
            else:
                card.follows, followers[card] = alike[0], title
                alike[0].weight += 1
    return followers


def _score_titles(cards: list[Card], method: Method) -> list[Candidate | None]:
    for card in cards:
        card.candidates["text"] = [each for each in card.candidates["text"] if TWO_PARTS not in each.features]
    if method.pools_slots:
        pool(cards, "text", texts.POOLED)
    for card in cards:
        score_role(card, "title", method.weights)
    if method.pools_slots:
        members = [(each.slot, each) for card in cards for each in card.candidates["text"]]
        agree_on_slots([x for x in members if not x[1].features["slot:repeats in a card"]], "title", _OWN_SHARE)
    join_close_rivals(cards)
    return [best(card, "title") for card in cards]


def read_offers(cards: list[Card], titles: Sequence[Candidate | None], method: Method) -> None:
    """Every role but the title."""
    add_image_candidates(cards, titles)
    for card, title in zip(cards, titles, strict=True):
        card.candidates["amount"] = [amounts.amount_candidate(card, amount, title) for amount in card.amounts]
        compare_amounts(card.candidates["amount"], _wording(card, title), card.layout.signs)
        add_mark_candidates(card, title)
        if len(card.amounts) == 1 and any(_says_no_price(leaf) for leaf in card.leaves):
            card.candidates["amount"][0].features["its card has no price"] = 1.0
    _mark_unpriced(cards)
    if method.pools_slots:
        pool(cards, "amount", amounts.POOLED)
    for candidate in (each for card in cards for each in card.candidates["amount"]):
        if candidate.features.get("slot:presence", 1) < 0.5 and is_explained(candidate):
            candidate.features["marked, in a rare slot"] = 1.0
    for role in ("price", "old_price"):
        for card in cards:
            if role == "old_price" and (price := best(card, "price")):
                relate_to_price(card.candidates["amount"], price)
            score_role(card, role, method.weights)
        alike = [((c.path, at), each) for c in cards if c.path for at, each in enumerate(c.candidates["amount"])]
        agree_on_slots(alike, role, 0.0)
    for card in cards:
        score_role(card, "image", method.weights)
        score_role(card, "brand", method.weights)
        assign_roles(card, method.decoder)


def _says_no_price(leaf: ContentObject) -> bool:
    if type(leaf) is not TextObject or leaf.flags & (BUTTON | HIDDEN) or leaf.parent.link:
        return False
    return len(leaf.text) < 36 and "no_price" in meanings(leaf.text)


def _mark_unpriced(cards: Sequence[Card]) -> None:
    """A card's only amount may be a saving or a fee. If most cards have such a caption, it is a badge by the price."""
    signs = {"the only amount", "named as no price"}
    odd = [card for card in cards if any(signs <= each.features.keys() for each in card.candidates["amount"])]
    if 2 * sum([card.weight for card in odd]) < sum([card.weight for card in cards if card.amounts]):
        for candidate in (each for card in odd for each in card.candidates["amount"]):
            candidate.features["alone, and named as no price"] = candidate.features.pop("the only amount", 0.0)


def _wording(card: Card, title: Candidate | None) -> str:
    leaves = zip(card.leaves, card.layout.is_money[card.block.start : card.block.end], strict=True)
    texts = (leaf.text for leaf, is_money in leaves if type(leaf) is TextObject and (not is_money or "%" in leaf.text))
    short = [text for text in texts if len(text) < 40] if len(card.amounts) > 1 else []
    return " | ".join((title.text if title else "", *short))


def follow(followers: dict[Card, Candidate], method: Method) -> None:
    """Give each card the roles that its leader has, in the same slots."""
    leaders = {card.leader for card in followers}
    marks = (each for leader in leaders for each in (*leader.candidates["brand"], *leader.candidates["number"]))
    marked = {each.element.path for each in marks}
    for card, title in followers.items():
        leader, layout = card.leader, card.layout
        twins = {
            own: Candidate(a.start, a.end, layout.around(a.start, a.end - 1), own.slot, str(a.value), own.features, a)
            for own, a in zip(leader.candidates["amount"], card.amounts, strict=True)
        }
        card.candidates = {"text": [title], "amount": list(twins.values()), "image": [], "brand": [], "number": []}
        if "title" not in leader.chosen:
            continue
        title.features, title.slot = leader.chosen["title"].features, leader.chosen["title"].slot
        chosen = {role: twins[each] for role, each in leader.chosen.items() if each in twins} | {"title": title}
        if image := _image_like(card, title, method):
            chosen["image"] = image
        if marked:
            places = [at for at, leaf in enumerate(card.leaves, card.block.start) if leaf.parent.path in marked]
            add_mark_candidates(card, title, places)
            score_role(card, "brand", method.weights)
            chosen |= {
                role: each for role in ("brand", "number") if (each := best(card, role)) and each.scores[role] > 0
            }
        settle_roles(card, chosen, leader.row, method)


def settle_roles(card: Card, chosen: dict[str, Candidate], row: str, method: Method) -> None:
    """In page order, and only those that the automaton has."""
    ordered = sorted(chosen.items(), key=lambda pair: pair[1].start)
    card.chosen, card.row = {role: each for role, each in ordered if role in method.roles}, row


def _image_like(card: Card, title: Candidate, method: Method) -> Candidate | None:
    if (model := card.leader.chosen.get("image")) and len(card.images) == len(card.leader.images):
        at, image = next(own for own, its in zip(card.images, card.leader.images, strict=True) if its[0] == model.start)
        if image.parent.classes == model.element.classes and (address := image_url(image, card.layout.content)):
            return Candidate(at, at + 1, image.parent, model.slot, address, model.features)
    add_image_candidates([card], [title])
    score_role(card, "image", method.weights)
    found = best(card, "image")
    return found if found and found.scores["image"] > -0.5 else None
