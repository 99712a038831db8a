"""Lists, forms, texts, pictures and structures in today's markup."""

import json
import pickle
import random

import pytest

from webominer import extract
from webominer.miner.regions.tuples import FormField

SHOP = "https://shop.example"


def read(markup):
    return extract(markup, f"{SHOP}/lamps")


def links(*titles, form='<li><a href="/{0}">{0}</a></li>'):
    return "".join(form.format(title) for title in titles)


def lists(markup):
    return [(each.list_type, each.caption, [item.title for item in each.items]) for each in read(markup).lists]


def stated(*names):
    items = [{"position": str(n), "item": {"@id": f"/{name}", "name": name}} for n, name in enumerate(names, 1)]
    data = {"@graph": [{"breadcrumb": {"@type": "BreadcrumbList", "itemListElement": items[::-1]}}]}
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


@pytest.mark.parametrize(
    "markup",
    [
        f'<nav aria-label="Breadcrumb"><ol>{links("Home", "Living")}<li>Lamps</ol></nav>',
        '<div class="crumbs">You are here: <a href="/">Home</a> / <a href="/l">Living</a> / Lamps</div>',
        '<p><a href="/">Home</a> » <a href="/l">Living</a> » <b>Lamps</b></p><p>Lamps for every room</p>',
        f'<ol class="breadcrumb">{links("Home")}<li><a href="/l">Living</a><ul>{links("Garden")}</ul><li>Lamps</ol>',
        f'<ul class="breadcrumb">{links("Home", "Living", "Lamps")}<li>Page 3</ul>',
        '<div id="breadcrumbs">' + links("Home", "Living", "Lamps", form="<a href=/x>{}<i class=icons>east</i></a>"),
        stated("Home", "Living", "Lamps"),
        stated("Home", "Living", "Lamps") + f'<ul class="breadcrumb">{links("Living")}</ul>',
        stated("Home", "Living", "Lamps") + f'<ul class="breadcrumb">{links("Lamps", "Living", "Home")}</ul>',
        stated("Living") + f'<ul class="breadcrumb">{links("Home", "Living")}<li>Lamps</ul>',
        '<script type="application/ld+json">{"BreadcrumbList</script>' + stated("Home", "Living", "Lamps"),
    ],
)
def test_breadcrumbs(markup):
    assert lists(markup) == [("breadcrumb", None, ["Home", "Living", "Lamps"])]


def test_links_parted_by_slashes_are_a_menu():
    markup = '<p><a href="/a">Help</a> / <a href="/b">Jobs</a> / <a href="/c">Press</a></p><p>Goodbye</p>'
    assert lists(markup) == [("navigation", None, ["Help", "Jobs", "Press"])]


def test_a_submenu_is_a_list_of_its_own_and_a_copy_counts_once():
    living = f'<li><a href="/l">Living</a><ul>{links("Sofas", "Rugs", "Lamps")}</ul>'
    menu = f"<nav><ul>{living}{links('Garden', 'Sale')}</ul></nav>"
    assert lists(menu * 2) == [
        ("navigation", None, ["Living", "Garden", "Sale"]),
        ("navigation", "Living", ["Sofas", "Rugs", "Lamps"]),
    ]


@pytest.mark.parametrize(
    "item",
    [
        '<li><a href="/f/{0}">{0} (1,204)</a></li>',
        '<li><a href="/f/{0}"><span>{0}</span><span>1204</span></a></li>',
        '<li><label><input type="checkbox"> {0} <small>(1.204)</small></label></li>',
        '<li><input type="radio" id="{0}"><label for="{0}">{0}</label><span>1204</span></li>',
    ],
)
def test_facets_with_counts(item):
    (facet,) = read(f"<div><h4>Colour:</h4><ul>{links('Red', 'Green', 'Blue', form=item)}</ul></div>").lists
    assert (facet.list_type, facet.caption) == ("facet", "Colour")
    assert [(each.title, each.count) for each in facet.items] == [("Red", 1204), ("Green", 1204), ("Blue", 1204)]


def test_links_in_running_text_stay_in_the_text():
    sentence = 'Every lamp that we sell is wired by hand in <a href="/{0}">{0}</a>, and tested twice. '
    page = read(f"<h2>Our lamps</h2><p>{links('Oslo', 'Graz', 'Lyon', form=sentence)}</p><p>Ask us for more.</p>")
    (text,) = page.texts
    assert page.lists == []
    assert text.heading == "Our lamps"
    assert text.text.endswith("by hand in Lyon, and tested twice.\nAsk us for more.")


def test_text_without_spaces_counts_too():
    assert [
        text.text for text in read("<p>当店のランプはすべて手作業で配線し、二度検査しています。</p><p>戻る</p>").texts
    ] == ["当店のランプはすべて手作業で配線し、二度検査しています。\n戻る"]


def test_landmarks_go_before_series_of_links():
    five = f"<ul>{links(*'abcde')}</ul>"
    page = read(f"<header><ul>{links(*'xyz')}</ul></header><div>{five}</div><footer><ul>{links(*'pqr')}</ul></footer>")
    assert [each.zone for each in page.lists] == ["header", "body", "foot"]


def test_form_fields_have_their_labels_and_no_tokens():
    page = read(
        '<form method="POST" action="/join"><input type="hidden" name="token" value="9f2">'
        '<label for="m">E-mail *</label><input id="m" name="mail" type="email">'
        '<label><input type="checkbox" name="ok"> Send me offers</label>'
        '<textarea name="note" placeholder="Anything else?"></textarea><button>Join</button></form>'
        '<div><div><input type="search" aria-label="Search"><button>Find</button></div></div>'
    )
    assert [(form.method, form.action) for form in page.forms] == [("post", f"{SHOP}/join"), ("get", None)]
    assert page.forms[0].fields == [
        FormField(name="mail", type="email", label="E-mail"),
        FormField(name="ok", type="checkbox", label="Send me offers"),
        FormField(name="note", type="textarea", label="Anything else?"),
        FormField(type="submit", label="Join"),
    ]
    assert [field.label for field in page.forms[1].fields] == ["Search", "Find"]


def test_an_unclosed_label_is_not_every_fields_label():
    (form,) = read("<form><label>" + "".join(f"<input type=checkbox>Size {n}" for n in range(20))).forms
    assert [field.label for field in form.fields] == [f"Size {n}" for n in range(20)]


def test_noise_needs_two_pairs_and_one_is_a_singleton():
    advert = '<div><a href="/{0}"><img src="/{0}.jpg" alt="{0} sale"></a></div>'
    one, two = (read(f"<aside>{links(*names, form=advert)}</aside>") for names in (["rug"], ["rug", "bed", "rug"]))
    assert (one.noise, [each.caption for each in one.singletons]) == ([], ["rug sale"])
    assert ([each.caption for each in two.noise], two.singletons) == (["rug sale", "bed sale"], [])


def test_a_gallery_is_no_advert():
    page = read(f"<div>{links('front', 'back', form='<a href=/{0}-large.jpg><img src=/{0}.jpg></a>')}</div>")
    assert (page.noise, len(page.singletons)) == ([], 2)


def test_a_figure_has_its_caption_and_decoration_is_nothing():
    page = read(
        '<figure><img src="/shop.jpg"><figcaption>Our workshop</figcaption></figure>'
        '<img src="/rule.gif" width="600" height="1"><img src="/star.png" width="16" height="16">'
    )
    assert [(each.image, each.url, each.caption) for each in page.singletons] == [
        (f"{SHOP}/shop.jpg", None, "Our workshop")
    ]


@pytest.mark.parametrize(
    "markup",
    [
        "<table><tr><th>Height<td>40 cm<tr><th>Base<td>Oak<tr><th>Bulb<td>E27<tr><th>Cord<td>2 m</table>",
        "<table><tr><td>Height:<td>40 cm<td>Base:<td>Oak<tr><td>Bulb:<td>E27<td>Cord:<td>2 m</table>",
        "<table><tr><td>Height<td>:<td>40 cm<tr><td>Base<td>:<td>Oak"
        "<tr><td>Bulb<td>:<td>E27<tr><td>Cord<td>:<td>2 m</table>",
        "<dl><div><dt>Height<dd>40 cm</div><div><dt>Base<dd>Oak</div><dt>Bulb<dd>E27<dt>Cord<dd>2 m</dl>",
        "<ul><li><b>Height:</b> 40 cm<li>Base: Oak<li><b>Bulb</b>: E27<li>Cord: 2 m</ul>",
        '<div class="specs"><p><i>Height</i><i>40 cm</i><p><i>Base</i><i>Oak</i><p><i>Bulb</i><i>E27</i>'
        "<p><i>Cord</i><i>2 m</i></div>",
    ],
)
def test_specifications(markup):
    (structure,) = read(f"<h2>Details</h2>{markup}").structures
    assert structure.caption == "Details"
    assert structure.rows == [["Height", "40 cm"], ["Base", "Oak"], ["Bulb", "E27"], ["Cord", "2 m"]]


def test_a_table_keeps_its_columns_and_a_layout_is_no_structure():
    sizes = "<table><tr><th>Size<th>Chest<th>Sleeve<tr><td>S<td>92<td><tr><td>M<td>100<td>61</table>"
    (structure,) = read(f"<table><tr><td>Menu<td>{sizes}<tr><td>Foot<td>Note</table>").structures
    assert (structure.columns, structure.rows) == (["Size", "Chest", "Sleeve"], [["S", "92", ""], ["M", "100", "61"]])


def test_any_soup_of_tags_is_read_and_explained():
    from webominer.miner.explaining import explain, report_html
    from webominer.page.cleaner import clean

    pieces = [
        *(f"<{tag}>" for tag in "div p ul li table tr td th dl dt dd form label select option h2 nav b main".split()),
        *(f"</{tag}>" for tag in ("div", "ul", "table", "a", "form", "label", "dl", "b")),
        *('<a href="?page=2">', '<a href="//[">', '<a href="/x">', '<div class="breadcrumb pager specs">'),
        *('<img src="/p.jpg">', '<input type="checkbox">', "<input>", "<footer>", "<header>", "<br>", "<caption>"),
        *(
            "1",
            "2",
            "3",
            "(4)",
            "²",
            ">",
            ":",
            "Next",
            "Home",
            "Size: 4",
            "$5.00",
            "one two three four five six seven x",
        ),
    ]
    chance, found = random.Random(5), 0
    for _ in range(150):
        markup = "".join(chance.choices(pieces, k=chance.randint(0, 120)))
        explanation = explain(markup, f"{SHOP}/lamps")
        page = pickle.loads(pickle.dumps(explanation.page))
        assert all(item.title for each in page.lists for item in each.items)
        assert all(len(row) > 1 for each in page.structures for row in each.rows)
        assert "<script" not in report_html(explanation) + clean(markup)
        found += len(explanation.regions)
    assert found > 150
