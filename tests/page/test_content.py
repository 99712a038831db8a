import random
from decimal import Decimal

import pytest

import webominer
from tests.support.cards import URL, grid, page
from webominer import limits
from webominer.page import objects
from webominer.page.content import read_content
from webominer.page.images import image_kind


def test_one_walk_gives_the_papers_object_classes():
    content = read_content("<p>Hi<img src=a><input><video></video></p><!-- x --><script>1</script><table><tr><td>A")
    kinds = [type(leaf).__name__ for leaf in content.objects]
    assert kinds == ["TextObject", "ImageObject", "FormObject", "PluginObject", "TextObject"]
    slices = {each.tag: (type(each).__name__, each.start, each.end) for each in content.separators}
    assert (slices["p"], slices["table"]) == (("Separator", 0, 4), ("StructureObject", 4, 5))


def test_zones_come_from_the_pages_landmarks_and_not_a_cards():
    content = read_content("<header>a</header><article><header>b</header></article><div role=contentinfo>c</div>")
    assert [leaf.zone for leaf in content.objects] == ["header", "body", "foot"]


@pytest.mark.parametrize(
    ("html", "flags"),
    [
        ("<p hidden><span>x", objects.HIDDEN),
        ('<p style="display: none">x', objects.HIDDEN),
        ('<p class="hidden md:block">x', 0),
        ('<p class="overflow-hidden">x', 0),
        ('<p class="sr-only">x', objects.SCREEN_READER),
        ("<del><b>x", objects.STRUCK | objects.BOLD),
    ],
)
def test_what_is_not_shown_is_flagged_and_kept(html, flags):
    assert [leaf.flags for leaf in read_content(html).objects] == [flags]


@pytest.mark.parametrize(
    ("image", "kind"),
    [
        ('<img src="/lamp.jpg">', "photo"),
        ('<img src="/line.gif" width="600" height="1">', "rule"),
        ('<img src="/add_to_cart.gif">', "button"),
        ('<img src="/new.png" width="24" height="24">', "icon"),
    ],
)
def test_attributes_tell_a_photo_from_a_rule_or_a_button(image, kind):
    assert image_kind(read_content(image).objects[0]) == kind


@pytest.mark.parametrize(
    "html",
    [
        '<link rel="canonical" href="https://shop.example/a">',
        '<meta property="og:url" content="https://shop.example/a">',
        '<!-- saved from url=(0022)https://shop.example/a --><html><link rel="canonical" href="https://shop.example/">',
        "<html><!--\n Page saved\n url: https://shop.example/a\n--><head>",
    ],
)
def test_a_saved_page_names_its_address(html):
    assert read_content(html).url == "https://shop.example/a"
    assert read_content(html, "https://given.example/").url == "https://given.example/"


@pytest.mark.parametrize(
    ("encoding", "declared"),
    [("utf-8", "windows-1252"), ("utf-8-sig", ""), ("utf-16", "utf-8"), ("cp1252", "iso-8859-1"), ("cp1252", "none")],
)
def test_a_page_in_any_encoding_gives_the_same_products(encoding, declared):
    html = page(grid(price="<p>{n}9,50 €</p>").replace("Desk", "Café"), head=f'<meta charset="{declared}">')
    first = webominer.extract(html.replace("\n", "\r\n").encode(encoding), URL).products[0]
    assert (first.title, first.price, first.currency) == ("Ashgrove Café Lamp", Decimal("19.50"), "EUR")


@pytest.mark.parametrize(
    ("limit", "html", "message"),
    [("PAGE_PARTS", "<p>" + "$1 " * 9, "limit of 50 parts"), ("PAGE_CHARACTERS", "<p>" + "a" * 51, "50 characters")],
)
def test_a_page_that_would_not_fit_in_memory_is_refused(limit, html, message, monkeypatch):
    monkeypatch.setattr(limits, limit, 50)
    with pytest.raises(webominer.LimitError, match=message):
        webominer.extract(html)


def test_a_page_past_a_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "PAGE_ELEMENTS", 10)
    with pytest.raises(webominer.WebominerError, match="limit of 10 elements"):
        webominer.extract(page(grid()))
    with pytest.raises(webominer.WebominerError, match="larger than the limit"):
        webominer.extract(b" " * (limits.PAGE_BYTES + 1))


@pytest.mark.parametrize(
    "oddity",
    ["<div>" * 20_000, f'<p class="{"a-" * 500_000}" style="{"x" * 1_000_000}">', "<p>\ud800 $5", '<a href="//[">$5'],
    ids=["nesting", "attributes", "surrogate", "address"],
)
def test_oddities_beside_a_list_leave_it_whole(oddity):
    assert len(webominer.extract(page(grid()) + oddity, URL).products) == 4


def test_damaged_pages_never_crash():
    chance = random.Random(7)
    html = page(grid(extra='<s>$99</s><table><tr><td>4.5 stars<td>(3)</table><p class="rating">Sold by</p>'))
    for _ in range(90):
        start, end, target = sorted(chance.randrange(len(html)) for _ in range(3))
        damaged = chance.choice([html[:start] + html[end:], html[:target] + html[start:end] + html[target:]])
        assert all(0 <= each.confidence <= 1 and each.title for each in webominer.extract(damaged, URL).products)
