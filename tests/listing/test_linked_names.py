"""A card's name, where a picture's description or a box's heading competes with it."""

from webominer import extract

NAMES = ["Gift Box $120 Deluxe $90.00", "Hamper $80 Classic", "Tea Chest $60", "Voucher $25"]


def card(n, name):
    return (
        f'<div class="cell"><a href="/item?id={n}"><img src="/{n}.jpg" title="{name}" alt="(a photo showing) {name}"></a>'
        f'<br><a href="/item?id={n}">{name}</a><br><span class="price">${n + 1}9.50</span></div>'
    )


def test_a_linked_name_with_an_amount_beats_the_description_of_its_picture():
    page = extract(f"<div>{''.join(card(*each) for each in enumerate(NAMES))}</div>", "https://shop.example/gifts")
    assert [(each.title, str(each.price)) for each in page.products] == [
        (name, f"{n + 1}9.50") for n, name in enumerate(NAMES)
    ]
