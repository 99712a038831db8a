import pytest

from webominer.miner.regions.next_link import next_link
from webominer.page.content import read_content

SHOP = "https://shop.example"


def following(markup, at="/lamps"):
    found = next_link(read_content(markup, SHOP + at))
    return found and found.removeprefix(SHOP)


def numbers(address, current=1, last=4):
    cells = (f"<b>{n}</b>" if n == current else f'<a href="{address(n)}">{n}</a>' for n in range(1, last + 1))
    return f"<div>{' '.join(cells)}</div>"


@pytest.mark.parametrize(
    "label",
    [
        *("Next", "Next page »", "Go to next page", "Weiter", "Nächste Seite", "Page suivante", "Siguiente"),
        *("Próxima página", "Successiva", "Volgende", "Nästa", "Następna", "Další", "Következő", "Sonraki"),
        *("Следующая", "Επόμενη", "التالي", "הבא", "ถัดไป", "Trang sau", "次へ", "次の20件", "下一页", "다음"),
        *("›", "→", "&gt;", "Load more", "Mehr laden", "Показать ещё", "もっと見る", '<img src="n.gif" alt="Next">'),
    ],
)
def test_words_and_arrows(label):
    assert following(f'<a href="/lamps?page=2">{label}</a> <a href="/help">Help</a>') == "/lamps?page=2"


@pytest.mark.parametrize(
    ("markup", "at", "expected"),
    [
        ('<link rel="next" href="/lamps/after/xq7">', "/lamps", "/lamps/after/xq7"),
        ('<a rel="nofollow next" href="?cursor=xq7"></a>', "/lamps", "/lamps?cursor=xq7"),
        ('<ul class="pager"><li class="next"><a href="b.html">on</a></ul>', "/a.html", "/b.html"),
        ('<nav class="pagination"><a aria-label="Next page" href="?c=x"><svg></svg></a></nav>', "/l", "/l?c=x"),
        ('<a href="/lamps/page/4/"><i class="fa fa-chevron-right"></i></a>', "/lamps/page/3/", "/lamps/page/4/"),
        ('<button data-url="/lamps?start=48"><span>Show more</span></button>', "/lamps?start=24", "/lamps?start=48"),
        ("""<button onclick="location.href='?p=2'">Next</button>""", "/lamps", "/lamps?p=2"),
        ('<div data-next-url="/lamps?page=2"></div>', "/lamps", "/lamps?page=2"),
        (numbers(lambda n: f"/lamps?page={n}", 2), "/lamps?page=2", "/lamps?page=3"),
        (numbers(lambda n: f"/lamps?page={n - 1}", 2), "/lamps?page=1", "/lamps?page=2"),
        (numbers(lambda n: f"/lamps?offset={24 * n - 24}", 3), "/lamps?offset=48", "/lamps?offset=72"),
        (numbers(lambda n: f"/lamps-{n}.html"), "/lamps.html", "/lamps-2.html"),
        (numbers(lambda n: f"/lamps?page={n}", 0), "/lamps?page=3", "/lamps?page=4"),
        (numbers(lambda n: f"/lamps?page={n}") + '<a href="?page=9">»</a>', "/lamps", "/lamps?page=2"),
        ('<a href="?p=345&page=2">Next</a>', "/l?p=345", "/l?p=345&page=2"),
        (numbers(lambda n: f"?page={n}", 0), "/p-12/lamps", "/p-12/lamps?page=2"),
        ('<div class="paginator">1-20 <a href="/s?page=2">21-30</a></div>', "/lamps", "/s?page=2"),
        ('<link rel="next" href="?p=2"><a href="?visit=81&p=2">Next</a>', "/lamps", "/lamps?p=2"),
        ('<link rel="next" href="?p=2">' + numbers(lambda n: f"?c=red&p={n}"), "/l?c=red", "/l?c=red&p=2"),
    ],
)
def test_the_usual_forms(markup, at, expected):
    assert following(markup, at) == expected


@pytest.mark.parametrize(
    ("markup", "at"),
    [
        (numbers(lambda n: f"/lamps?page={n}", 4), "/lamps?page=4"),
        ('<nav class="pager"><a href="/lamps?page=2">›</a></nav>', "/lamps?page=3"),
        ('<a href="/lamps?page=3">Next</a>', "/lamps?page=3"),
        ('<a rel="next" href="/lamps?page=1">Next</a>', "/lamps?page=5"),
        ('<ul class="pagination"><li class="next disabled"><a href="?page=4">Next</a></ul>', "/lamps?page=3"),
        ('<a href="/lamps?page=2" aria-disabled="true">Next</a>', "/lamps"),
        ('<a class="carousel-next" href="/slides/2">›</a>', "/lamps"),
        ('<a href="/delivery">Next day delivery</a> <a href="/brands/next">Next</a>', "/lamps"),
        ('<a href="/shades">Show more</a>', "/lamps"),
        ('<a href="https://elsewhere.example/lamps?page=2">Next</a>', "/lamps"),
        ('<a href="javascript:go(2)">Next</a> <a href="#">›</a>', "/lamps"),
        (numbers(lambda n: f"/lamps?stars={n}", 0, 5), "/lamps"),
        ("".join(f'<a href="/lamps?per_page={n}">{n}</a> ' for n in (12, 24, 48)), "/lamps"),
    ],
)
def test_what_is_no_next_link(markup, at):
    assert following(markup, at) is None


@pytest.mark.parametrize("link", ['<a href="?cursor=abx">Next</a>', '<a href="/lamps?after=xk1">Next page</a>'])
def test_a_cursor_outside_a_pager(link):
    assert following(link, "/lamps") is not None


def test_with_no_address_the_link_stays_relative():
    assert next_link(read_content('<ul class="pager"><li><a href="page-2.html">next</a></ul>')) == "page-2.html"
