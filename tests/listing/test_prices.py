"""The price among a card's other amounts. The second card is checked, so `{n}` is 2."""

import random
from decimal import Decimal

import pytest

from tests.support.cards import CARD, NAMES, grid, products

CASES = {
    "struck first": ("<del>${n}9.00</del> <ins>${n}4.00</ins>", "24", "29"),
    "struck last": ("<b>${n}4.00</b> <s>${n}9.00</s>", "24", "29"),
    "struck by a style": ('<i style="text-decoration: line-through">${n}9.00</i><i>${n}4.00</i>', "24", "29"),
    "was and now": ("<p>Was ${n}9.00 Now ${n}4.00</p>", "24", "29"),
    "labels as siblings": ("<p><i>RRP</i> <i>£{n}9.00</i> <i>Our price</i> <i>£{n}4.00</i></p>", "24", "29"),
    "only a percentage": ("<div><i>$100.00</i><i>${n}0.00</i><i>-80%</i></div>", "20", "100"),
    "struck by a style sheet that is not there": (
        "<div><i class=k2>${n}9.00</i><i class=z7>${n}4.00</i></div>",
        "24",
        "29",
    ),
    "a saving": ("<p>Save $5.00</p><p>${n}4.00</p>", "24", None),
    "a saving above the price": ("<p>You save ${n}50.00</p><p>${n}4.00</p><s>${n}74.00</s>", "24", "274"),
    "a negative tag": ("<span>-{n}0,00 €</span><p>{n}4,00 €</p>", "24", None),
    "an instalment": ("<p>${n}0.75/mo</p><p>${n}49.00</p>", "249", None),
    "four payments": ("<p>${n}4.00</p><p>or 4 payments of ${n}.50</p>", "24", None),
    "instalments in Portuguese": ("<p>R$ {n}49,00</p><p>em 3x de R$ {n}3,00 sem juros</p>", "249", None),
    "instalments in Spanish": ("<p>6 cuotas de $ {n}.000</p><p>$ 1{n}.000</p>", "12000", None),
    "instalments in Polish": ("<p>{n}49,00 zł</p><p>rata od {n}4,90 zł</p>", "249", None),
    "a description that ends like a saving": ("<p>Adjusts at four points</p><div><b>${n}4.00</b></div>", "24", None),
    "with and without a shop's card": (
        "<div><i>With Saltcard</i><b>£{n}1.00</b><i>£{n}.10 / kg</i></div>"
        "<div><i>Without Saltcard</i><b>£{n}4.00</b><i>£{n}.40 / kg</i></div>",
        "24",
        None,
    ),
    "a card's emblem": ("<div><img src=/c.svg alt='Tarjeta Guadua'><p>${n}1.00</p></div><p>${n}4.00</p>", "24", None),
    "tiers in rows": (
        "<table><tr><td>1<td>£{n}8.00<tr><td>5-9<td>£{n}7.36<tr><td>10+<td>£{n}6.80</table>",
        "28",
        None,
    ),
    "tiers in columns": (
        "<table><tr><th>Price (1-11)<th>12-47<th>48+<tr><td>£{n}8.00<td>£{n}7.36<td>£{n}6.80</table>",
        "28",
        None,
    ),
    "the price of four": ("<p>{n}0,00 €</p><p>4 uds.: 80,00 €</p>", "20", None),
    "other sellers' links": (
        "<p>${n}8.49</p><p>More Buying Choices</p><p><a href='/offers/{n}'><b class=price>${n}1.94</b> used</a></p>",
        "28.49",
        None,
    ),
    "a mileage": ("<p>{n}5,000 KM</p><p>${n}8,995</p>", "28995", None),
    "a member's price": ("<p>Members ${n}1.00</p><p>${n}4.00</p>", "24", None),
    "a member's price after": ("<p>${n}4.00</p><p>${n}1.00 with card</p>", "24", None),
    "a subscription": ("<p>${n}4.00</p><p><b>${n}1.00</b> <span>Autoship</span></p>", "24", None),
    "a coupon": ("<p>${n}4.00</p><p>${n}1.00 with code LAMP</p>", "24", None),
    "a unit price above": ("<p>{n},40 €</p><p>({n}4,00 € / kg)</p>", "2.40", None),
    "a unit price first": ("<p>1 kg = {n}4,00 €</p><p>{n},40 €</p>", "2.40", None),
    "a unit price a little below": ("<p>£{n}.40</p><p>£{n}.00 per litre</p>", "2.40", None),
    "shipping": ("<p>+ $9.99 shipping</p><p>${n}4.00</p>", "24", None),
    "shipping in German": ("<p>{n}4,00 €</p><p>zzgl. 6,95 € Versand</p>", "24", None),
    "a free-shipping threshold": ("<p>${n}4.00</p><p>Free shipping over $20</p>", "24", None),
    "without tax first": ("<p>£{n}0.00 ex VAT</p><p>£{n}4.00 inc VAT</p>", "24", None),
    "without tax as a caption": ("<p>${n}4.00 <span>Ex Tax: ${n}0.00</span></p>", "24", None),
    "without tax in French": ("<p>{n}0,00 € HT</p><p>{n}4,00 € TTC</p>", "24", None),
    "without tax in Czech": ("<p>{n}42 Kč</p><p>{n}00 Kč bez DPH</p>", "242", None),
    "without tax in Japanese": ("<p>{n},000円(税抜)</p><p>{n},200円(税込)</p>", "2200", None),
    "with tax in brackets": ("<p>{n},000円 (税込{n},200円)</p>", "2200", None),
    "a deposit": ("<p>{n},40 €</p><p>zzgl. 1,50 € Pfand</p>", "2.40", None),
    "a multibuy": ("<p>2 for £{n}0</p><p>£1{n}.00</p>", "12", None),
    "quantity tiers": (
        "<p><i>1-4:</i> ${n}4.00</p><p><i>5-19:</i> ${n}2.00</p><p><i>20+:</i> ${n}0.00</p>",
        "24",
        None,
    ),
    "a set's total": ("<p>${n}4.00 <i>/ea</i></p><button>Add to cart (${n}96.00)</button>", "24", None),
    "the lowest in 30 days": ("<p>{n}4,00 zł</p><p>Najniższa cena z 30 dni: {n}2,00 zł</p>", "24", None),
    "a reference in German": ("<p>UVP {n}9,00 €</p><p>{n}4,00 €</p>", "24", "29"),
    "Arabic": ("<p>{n}4 ر.س</p><p>بدلاً من {n}9 ر.س</p>", "24", "29"),
    "Hebrew": ("<p>מחיר מועדון ₪{n}1</p><p>₪{n}4</p>", "24", None),
    "Russian": ("<p>{n}4 990 ₽</p><p>от {n} 083 ₽/мес</p>", "24990", None),
    "Turkish": ("<p><del>{n}.900,00 TL</del></p><p>{n}.400,00 TL</p>", "2400", "2900"),
    "no sign": ('<p class="price">{n}4.95</p>', "24.95", None),
    "a placeholder zero": ('<p class="price"><s>$0.00</s> ${n}4.00</p>', "24", None),
    "an unchanged comparison": ('<p class="price"><s>${n}4.00</s> <b>${n}4.00</b></p>', "24", None),
    "a copy for screen readers": (
        '<p><span class="sr-only">${n}4.99</span><span><i>$</i><i>{n}4</i><sup>99</sup></span></p>',
        "24.99",
        None,
    ),
    "a theme that prints both states": (
        """<div class="price"><div class="price__regular"><span class="visually-hidden">Regular price</span>
        <span class="price-item price-item--regular">${n}4.00</span></div><div class="price__sale">
        <span class="visually-hidden">Regular price</span><span><s class="price-item">${n}9.00</s></span>
        <span class="visually-hidden">Sale price</span><span class="price-item--sale">${n}4.00</span></div></div>""",
        "24",
        "29",
    ),
    "a box that is named for striking": ('<div class="prices--strike-red"><b>£{n}4</b></div>', "24", None),
    "free, after a struck price": ("<p><s>${n}4.00</s> <b>Free</b></p>", "0", "24"),
    "free delivery is no price": ("<p>${n}4.00 <s>${n}9.00</s> <b>Free</b> <i>delivery</i></p>", "24", "29"),
    "a range said again": ('<p>${n}4 – ${n}9 <span class="sr-only">Range: ${n}4 through ${n}9</span></p>', "24", None),
    "a range in Portuguese": ("<p>De: R$ {n}4,00</p><p>até: R$ {n}9,00</p>", "24", None),
    "a trade-in": ("<b>€{n}89.00</b> <b>Trade in yours: €120.00</b>", "289", None),
    "a buy-back in German": ("<p>Ankaufspreis: {n}1,00 €</p><p>{n}4,00 €</p>", "24", None),
    "a store card in Spanish": ("<p>$ {n}1.990 Tarjeta</p><p>$ {n}4.990</p>", "24990", None),
    "a store card's emblem": ('<p><img src="/e.png" alt=""> ${n}1.00</p><p>${n}4.00</p>', "24", None),
    "a caption in no known language": ("<p>Velmora plin: ${n}1.00</p><p>${n}4.00</p>", "24", None),
    "two captions in one text": ("<p>${n}4.00 Members ${n}1.00</p>", "24", None),
    "a discount for a transfer": ("<p>${n}4.00</p><p>${n}2.80 by bank transfer</p>", "22.80", None),
    "a price per dose": ("<p>${n}.90 per dose</p><p>${n}.99</p>", "2.99", None),
    "a second currency": ("<p>{n}4,00 лв.</p><p>1{n},27 €</p>", "24", None),
    "a wholesale price first": ("<p>A partir de 6 unid.</p><p>R$ {n}3,00</p><p>R$ {n}4,00</p>", "24", None),
    "a badge before every price": ("<p><i>Price drop</i> <b>${n}4.00</b></p>", "24", None),
    "a percentage before the only amount": ("<p>Save 20% ${n}4.00</p>", "24", None),
    "a second currency after captions": (
        "<p>Was: £{n}9.00</p><p>Price now: £{n}4.00</p><p>1{n}.27 CHF</p>",
        "24",
        "29",
    ),
    "a condition before both amounts": ("<p>Members: <s>${n}9.00</s> <b>${n}4.00</b></p>", "29", None),
    "options with their own prices": ("<p>${n}4.00</p><select><option>Large $5.00</option></select>", "24", None),
}


@pytest.mark.parametrize(("markup", "price", "old_price"), CASES.values(), ids=CASES)
def test_price_and_old_price(markup, price, old_price):
    found = products(grid(price=markup))
    assert len(found) == 4
    assert (found[1].price, found[1].old_price) == (Decimal(price), old_price and Decimal(old_price))


def test_a_style_sheet_strikes_a_generated_class():
    sheet = "<style>.q1{color:red}.x9Zk{color:#777;text-decoration:line-through}</style>"
    second = products(grid(price='<p><i class="x9Zk">${n}9.00</i><i class="q1">${n}4.00</i></p>'), head=sheet)[1]
    assert (second.price, second.old_price) == (24, 29)


@pytest.mark.parametrize("markup", ["From ${n}4.00", "${n}4.00 – ${n}9.00", "ab {n}4,00 €", "${n}4+", "{n}4円～"])
def test_a_from_price(markup):
    second = products(grid(price=f'<p class="price">{markup}</p>'))[1]
    assert (second.price, second.price_is_from, second.old_price) == (24, True, None)


@pytest.mark.parametrize("markup", ["({n}4,00 €/kg)", "1 kg = {n}4,00 €", "{n}4,00 € le kilo"])
def test_a_unit_price_is_a_field(markup):
    second = products(grid(price=f"<p>{{n}},40 €</p><p>{markup}</p>"))[1]
    assert (second.price, second.unit_price, second.unit) == (Decimal("2.40"), 24, "kg")


def test_two_unexplained_prices_lower_the_confidence():
    assert products(grid())[1].confidence >= 0.9
    assert products(grid(price="<p><b>${n}4.00</b></p><p><b>${n}9.00</b></p>"))[1].confidence < 0.9
    tiers = '<p class="price"><b>${n}4.00</b> <b>${n}6.00</b> <s>${n}9.00</s></p>'
    assert products(grid(price=tiers, extra="<button>Add to cart</button>"))[1].confidence < 0.9


@pytest.mark.parametrize("other", ["Free delivery over $50.00", "Save $12.00", "Trade in: $12.00", "Deposit $1.50"])
def test_an_unpriced_card_takes_no_other_amount_as_its_price(other):
    body = grid(count=6).replace("$29.50", other)
    assert [each.price is None for each in products(body)] == [False, True, False, False, False, False]


def test_a_second_amount_on_some_cards_leaves_the_price_in_its_slot():
    body = grid(count=6).replace("$29.50</p>", "$29.50</p><p>Oduna $25.10</p>")
    assert products(body)[1].price == Decimal("29.50")


def test_a_long_list_reads_each_card_as_its_own():
    """Most cards follow a few that are scored in full, so a card that differs must not be swept along."""
    chance = random.Random(7)
    offers = [
        ("<b class=price>${0}.00</b>", 0),
        ("<s>${1}.00</s><b class=price>${0}.00</b>", 0),
        ("<i>Members</i><b class=price>${0}.00</b><p><b class=price>${1}.00</b></p>", 1),
        ("<i>Now</i><b class=price>${0}.00</b><p>Was <b class=price>${1}.00</b></p>", 0),
    ]
    markup, wanted = [], []
    for n in range(80):
        (offer, which), low = chance.choice(offers), chance.randrange(20, 90)
        name, values = f"{chance.choice(NAMES)} {n}", (low, low + chance.randrange(3, 15))
        markup.append(CARD.format(slug=n, name=name, price=f"<div>{offer.format(*values)}</div>", extra=""))
        wanted.append((name, values[which]))
    assert [(each.title, each.price) for each in products(f"<ul>{''.join(markup)}</ul>")] == wanted
