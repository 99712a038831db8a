"""Reading a known template with the shop's refined automaton: its rows give the roles, and no title is scored."""

from collections.abc import Sequence

from webominer.miner.candidates.card import Card
from webominer.miner.candidates.slots import amount_path
from webominer.miner.listing.decoding import follow, read_offers, settle_roles
from webominer.miner.method import Method
from webominer.miner.wrapper import Template, row_key


def read_known(cards: Sequence[Card], template: Template, method: Method) -> list[Card]:
    """Read and return the cards that have a title in a known slot and the amounts of a known row."""
    leaders: dict[object, Card] = {}
    titles, followers = [], {}
    for card in cards if template.rows else ():
        title = next(filter(None, (slot.find(card) for slot in template.titles)), None)
        if title is None or "{" in title.text:
            continue
        if (path := amount_path(card)) in leaders:
            card.follows, followers[card] = leaders[path], title
            card.leader.weight += 1
        elif row_key(path) in template.rows:
            card.path, card.candidates["text"], title.scores["title"] = path, [title], 0.0
            title.features["is the main link"] = 1.0
            leaders[path] = card
            titles.append(title)
    read_offers(list(leaders.values()), titles, method)
    for card in leaders.values():
        card.sureness, *indexes = template.rows[row_key(card.path)]
        amounts = (card.candidates["amount"][int(at)] for at in indexes)
        roles = dict(zip(("price", "old_price"), amounts, strict=False))
        roles |= {role: each for role, each in card.chosen.items() if not each.amount}
        settle_roles(card, roles, "learned", method)
    follow(followers, method)
    known = [card for card in (*leaders.values(), *followers) if "title" in card.chosen]
    for card in known:
        card.is_known, card.belief = True, 1.0
    return known
