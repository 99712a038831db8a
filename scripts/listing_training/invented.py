"""Plain invented pages, to train beside the real ones on what a card is.

Nearly every real list is long and full of telling class names. From those alone the model learns that a short,
bare list is no list of products.
"""

import random
from typing import Any

from listing_training.corpus import LabelledPage, labelled

_WORDS = "Alder Bexley Cairn Dovet Ember Fallow Garnet Hollin Isla Juniper Kestrel Larch".split()
_THINGS = ["Mug", "Wool Scarf", "Hex Bolt M8 x 40", "Olive Oil 500 ml", "Trail Backpack 28 L, Slate", "Cable"]
_SHOP_CARDS = (
    "<div>{image}{linked}{price}</div>",
    "<div><a href='{href}'>{image}<span>{name}</span>{price}</a></div>",
    "<li><a href='{href}'>{image}</a><p>{name}</p>{price}</li>",
    "<div>{image}<h3>{name}</h3>{price}</div>",
    "<li><h3>{linked}</h3>{price}<button>Add to basket</button></li>",
    "<div><a href='{href}'><img src='/{n}.jpg' alt='{name}'></a>{price}</div>",
    "<div><a href='{href}'>{image}{name} {amount}</a></div>",
    "{image}<h4>{linked}</h4><p>{price}</p>",
    "<tr><td>{image}<td>{linked}<tr><td><td>Price: {amount}",
    "<tr><td>{image}<td>{linked}<td>{amount}",
    "<tr><td>A-{n}15<td>{linked}<td>{amount}<td>In stock",
    "<tr><td>A-{n}15<td>{name}<td>{amount}<td><input><button>Buy now</button>",
    "<tr><td>A-{n}15<td>{name}<td>{amount}<td><input>",
    "<a href='{href}'>{image}</a><br>{linked}<br>{amount}<br>",
)
_OTHER_CARDS = (
    "<li>{image}<h3><a href='{href}'>{word} Analyst</a></h3><span>Full-time</span><span>${n}2,000</span></li>",
    "<li>{image}<a href='{href}'>Head of {word}</a><span>Leeds</span><span>£{n}1,000 per annum</span></li>",
    "<div>{image}<h2><a href='{href}'>{word} council approves ${n}0,000 for new bridge</a></h2></div>",
    "<div>{image}<h2><a href='{href}'>A week with the {name}</a></h2><p>At {amount} it is dear.</p></div>",
    "<li><a href='{href}'>{image}<span>Presents under {amount}</span></a></li>",
    "<li><a href='{href}'>{image}<span>Save {amount} on every {word} order</span></a></li>",
    "<tr><td>{word} region<td>{amount}",
    "<tr><td><img src='/{n}.png' width=20 height=20><a href='{href}'>{word} dollar</a><td>{n}.25<td>{n}.31",
    "<tr><td><a href='{href}'><img src='/{n}.png' width=24>{word}</a><td>{amount}<td>+1.{n}%<td>${n}2,345,678,901",
    "<li><span>{word} donated</span>{price}<span>{n} days ago</span></li>",
)


def invented_pages() -> list[LabelledPage]:
    chance = random.Random(1)
    return [
        _page(chance, card, count, is_shop)
        for is_shop, cards, counts in ((True, _SHOP_CARDS, (3, 5, 12)), (False, _OTHER_CARDS, (4, 15)))
        for card in cards
        for count in counts
    ]


def _page(chance: random.Random, card: str, count: int, is_shop: bool) -> LabelledPage:
    markup, products = [], list[dict[str, Any]]()
    has_slugs, has_alts = chance.random() < 0.4, chance.random() < 0.4
    for n in range(1, count + 1):
        word, value = _WORDS[n % len(_WORDS)], f"{chance.randrange(3, 200)}.{chance.choice(('00', '50', '99'))}"
        name = f"{word} {chance.choice(_THINGS)}"
        href = f"/{name.lower().replace(' ', '-')}-{n}" if has_slugs else f"/item?id={n}"
        image = f"<img src='/{n}.jpg' alt='{name if has_alts and is_shop else ''}'>"
        pieces = {"image": image, "linked": f"<a href='{href}'>{name}</a>", "price": f"<b>${value}</b>"}
        markup.append(card.format(n=n, word=word, name=name, href=href, amount=f"${value}", **pieces))
        products += [{"title": [name, f"{name} ${value}"], "price": value}] if is_shop else []
    heading = "<tr><th>Code<th>Item<th>Price<th>" if card.startswith("<tr><td>A-") else ""
    html = f"<table>{heading}{''.join(markup)}</table>" if card.startswith("<tr>") else f"<div>{''.join(markup)}</div>"
    return labelled("invented", {"url": "https://shop.example/", "products": products, "optional": []}, html.encode())
