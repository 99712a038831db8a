"""Invented pages, to train beside the real ones.

Real pages are mostly long lists with telling class names, and show each rare kind of amount on a site or two at most.
"""

import json
import random
from typing import Any

from training.corpus import LabelledPage
from training.offers import Style, phrase

_COUNT = 300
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


_TITLES = (
    "<h3><a href='{href}'>{name}</a></h3>",
    "<a href='{href}'>{name}</a>",
    "<h3><a href='{href}'>{badge}<span>{name}</span></a></h3>",
    "<a href='{href}'><span class='name'>{name}</span></a><div>{line}</div>",
    "<h3>{name}</h3><p>{line}</p>",
)
_LINES = ("Hard-wearing finish for daily use, in {} colours", "Diesel, automatic, {} doors, one owner, full history")


def invented_pages() -> list[LabelledPage]:
    chance = random.Random(1)
    plain = [
        _plain_page(chance, card, count, is_shop)
        for is_shop, cards, counts in ((True, _SHOP_CARDS, (3, 5, 12)), (False, _OTHER_CARDS, (4, 15)))
        for card in cards
        for count in counts
        for _ in range(3)
    ]
    plain += [_other_page(chance, Style(chance)) for _ in range(_COUNT // 3)]
    plain += [_scripted_page(chance) for _ in range(_COUNT // 10)]
    return plain + [make(chance, Style(chance)) for make in (_list_page, _product_page) for _ in range(_COUNT)]


def _labelled(chance: random.Random, kind: str, heading: str, body: str, **label: Any) -> LabelledPage:
    top = "<header><a href='/'>Larkspur</a><a href='/cart'>Cart</a><p>Free delivery over $60.00</p></header>"
    html = f"<title>{heading} | Larkspur</title>{top * (label.get('products') != [] and chance.random() < 0.6)}{body}"
    label = {"url": "https://shop.example/a", "optional": [], "currency": []} | label
    return LabelledPage(f"invented{chance.randrange(1000)}", kind, label, html.encode(), "invented")


def _cards(chance: random.Random, style: Style, count: int) -> tuple[str, list[dict[str, Any]]]:
    title, has_alts, is_long = chance.choice(_TITLES), chance.random() < 0.6, chance.random() < 0.15
    button = f"<button>{phrase(chance, style.language, 'cart')}</button>" if chance.random() < 0.5 else ""
    badge, line = f"<span>{phrase(chance, style.language, 'badge')}</span>", chance.choice(_LINES)
    markup, products = [], []
    for n, word in enumerate(chance.sample(_WORDS, count), 1):
        offer = style.offer(is_priced=count < 5 or n != 4 or chance.random() < 0.5)
        name = f"{word} {chance.choice(_THINGS)}" + f", {offer.pack} pack" * ("piece" in style.kinds)
        heading = title.format(href=f"/p/{n}", name=name, badge=badge * (n % 2), line=line.format(n))
        # Cars and flats: long cards, each with other parts.
        facts = "".join(
            f"<li class='f{at}'>{_WORDS[at]} option {n * at}</li>"
            for at in range(12 * is_long)
            if chance.random() < 0.6
        )
        prose = f"<p>{f'A well kept {word} with much to offer. ' * chance.randrange(12)}</p>" * is_long
        picture = f"<a href='/p/{n}'><img src='/{n}.jpg' alt='{name * has_alts}'></a>"
        markup.append(
            f"<div class='tile'>{picture}{heading}<ul>{facts}</ul>{prose}<div>{offer.markup}</div>{button}</div>"
        )
        products.append(
            {"title": [name, f"{name} {line.format(n)}"], "price": offer.price, "old_price": offer.old_price}
        )
    return f"<div>{''.join(markup)}</div>", products


def _list_page(chance: random.Random, style: Style) -> LabelledPage:
    markup, products = _cards(chance, style, chance.choice((1, 1, 2, 3, 4, 6, 8)))
    return _labelled(chance, "list", "Goods", f"<main><h1>Goods</h1>{markup}</main>", products=products)


def _product_page(chance: random.Random, style: Style) -> LabelledPage:
    is_priced = chance.random() < 0.88
    offer, language = style.offer(is_priced), style.language
    name = f"Morrow {chance.choice(_THINGS)}" + f", {offer.pack} pack" * ("piece" in style.kinds)
    action = f"<input name='qty'><button>{phrase(chance, language, 'cart')}</button>"
    action = action if is_priced else f"<p>{phrase(chance, language, 'out_of_stock')}</p>"
    parts = [f"<div>{offer.markup}</div>", "<ul><li>Made to last</li><li>Two years of warranty</li></ul>"]
    if offer.price and chance.random() < 0.2:
        sizes = ((step, style.money.format(f"{offer.price + 5 * step:.2f}")) for step in (-1, 0, 1))
        parts.append(
            "".join(
                f"<button aria-pressed='{str(not at).lower()}'><i>Size {at + 2}</i><i>{x}</i></button>"
                for at, x in sizes
            )
        )
    chance.shuffle(parts)
    stated = {"@type": "Product", "name": name, "offers": {"price": str(offer.price or "")}}
    data = f"<script type='application/ld+json'>{json.dumps(stated)}</script>" * (chance.random() < 0.25)
    caption = chance.choice((phrase(chance, language, "related"), "Velmora"))
    shelf = f"<h2>{caption}</h2>{_cards(chance, style, chance.choice((2, 4, 8)))[0]}"
    about = f"<h2>{phrase(chance, language, 'description')}</h2><p>Made in small batches.</p>"
    rest = "".join(chance.sample((shelf, about), chance.choice((1, 2, 2))))
    main = f"<img src='/a.jpg' alt='{name}'><div><h1>{name}</h1>{''.join(parts)}{action}</div>"
    body = f"<main><div>{main}</div>{rest}</main>"
    prices = {
        role: [value] if value else [] for role, value in (("price", offer.price), ("old_price", offer.old_price))
    }
    return _labelled(chance, "detail", name, data + body, title=[name], **prices)


def _scripted_page(chance: random.Random) -> LabelledPage:
    """A product page whose offer a script would draw."""
    name, price = f"Morrow {chance.choice(_THINGS)}", chance.randrange(5, 900)
    data = json.dumps({"@type": "Product", "name": name, "offers": {"price": price}})
    body = f"<script type='application/ld+json'>{data}</script><h1>{name}</h1>"
    body += chance.choice(("<button>Add to cart</button>", f"<img src='/a.jpg' alt='{name}'>"))
    return _labelled(chance, "detail", name, body, title=[name], price=[price], old_price=[])


def _other_page(chance: random.Random, style: Style) -> LabelledPage:
    """An article, a forum's thread or a page of a shop that sells nothing."""
    word, money = chance.choice(_WORDS), style.money.format(chance.randrange(5, 900))
    heading = chance.choice((f"What a {word} mug should cost this year", f"Help me choose a {word} cable", "Delivery"))
    parts = (
        f"<p>We paid {money} for ours, and {'it has served us well ever since, ' * chance.randrange(8)}so far.</p>",
        f"<p>My budget is about {money}. Any advice would be welcome, thank you.</p>",
        f"<table><tr><td>Zone 1<td>{money}<tr><td>Zone 2<td>{style.money.format(12)}</table>",
        f"<img src='/a.jpg' alt='{heading}'>",
        f"<p>{phrase(chance, style.language, 'post')}</p>",
        "<h2>Overview</h2><form><input name='email'><button>Send</button></form>",
    )
    body = "".join(chance.sample(parts, chance.randint(2, 4)))
    return _labelled(chance, "list", heading, f"<main><h1>{heading}</h1>{body}</main>", products=[])


def _plain_page(chance: random.Random, card: str, count: int, is_shop: bool) -> LabelledPage:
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
    return _labelled(chance, "list", "Larkspur", html, products=products)
