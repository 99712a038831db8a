"""Amounts in a card's name or description, and a price that a later one replaces."""

from decimal import Decimal

from webominer import extract

OTHERS = ["Wicker Hamper", "Oak Tea Chest", "Linen Apron"]


def prices(name, markup):
    rows = [(name, markup)] + [(other, f'<span class="price">${n + 3}4.50</span>') for n, other in enumerate(OTHERS)]
    cards = "".join(
        f'<li><a href="/p/{n}"><img src="/{n}.jpg"></a><h3><a href="/p/{n}">{title}</a></h3>{rest}</li>'
        for n, (title, rest) in enumerate(rows)
    )
    product = extract(f"<ul>{cards}</ul>", "https://shop.example/gifts").products[0]
    assert product.title == name
    return product.price, product.old_price


WAS = '<span class="regular-price">$120.00</span>'


def test_an_amount_in_the_name_is_not_a_number_of_pieces():
    sale = '<span class="sale-price">Sale: $100.00</span><span>Save: 17% off</span>'
    assert prices("Gift Box $120 Deluxe", WAS + sale) == (100, 120)


def test_the_stated_reduction_leads_past_a_bare_amount():
    sale = '<span class="sale-price">$90.00</span><span class="sale-price">Sale: $108.00</span><span>10% off</span>'
    assert prices("Cedar Gift Box", WAS + sale) == (108, 120)


def test_an_amount_in_a_description_is_not_the_old_price():
    text = (
        "This box costs $10.00 and each ribbon is priced by its colour as follows Red is $10 Yellow is $20 "
        "Green is $30 which is added to the total when you order the box"
    )
    markup = f'<div class="description">{text}</div><span class="price">$10.00</span>'
    assert prices("Cedar Gift Box", markup) == (Decimal(10), None)
