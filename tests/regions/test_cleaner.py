import pytest

from webominer import extract
from webominer.page.cleaner import clean


def test_the_cleaned_page_has_no_decoration_and_reads_the_same(example1):
    cleaned = clean(example1)
    assert not [left for left in ("<!--", "<script", "<font", "<hr", "<center", "bgcolor", "onload") if left in cleaned]
    assert cleaned.count("<li>") == cleaned.count("</li>") == 3
    raw, again = extract(example1), extract(cleaned)
    assert (again.products, again.lists, again.noise, again.url) == (raw.products, raw.lists, raw.noise, raw.url)


def test_meaning_that_lives_in_styles_and_data_stays():
    cleaned = clean(
        '<meta charset="windows-1252"><style>.x9 { text-decoration: line-through }</style>'
        '<script type="application/ld+json">{"a": 1}</script><span class="x9" style="color: red">€5</span>'
        '<p style="display: none">old</p><a href=" JavaScript:go()">go</a>'
        '<div style="margin: 0; background-image: url(/a.jpg)"></div>'.encode("cp1252")
        + b'<img src="data:image/png;base64,%b">' % (b"A" * 5000),
        "https://shop.example/lamps?page=2",
    )
    assert cleaned == (
        '<!DOCTYPE html>\n<html><head><meta charset="utf-8">'
        '<link rel="canonical" href="https://shop.example/lamps?page=2">'
        '<script type="application/ld+json">{"a": 1}</script></head><body>'
        '<span class="x9" style="text-decoration:line-through">€5</span><p hidden="">old</p><a href="#">go</a>'
        '<div style="background-image: url(/a.jpg)"></div><img></body></html>\n'
    )


@pytest.mark.parametrize(
    "markup",
    [
        '<iframe src="data:text/html,run()"></iframe>',
        '<frameset><frame src="https://other.example/run()"></frameset>',
        '<embed src="run().swf"><object data="data:text/html,run()"><param value="run()"></object>',
        '<a href="java&#9;script:run()">a</a><a href="&#1;javascript:run()">b</a><a href="vbscript:run()">c</a>',
        '<a href="data:text/html,run()">a</a><img src="data:image/svg+xml,run()"><base href="javascript:run()//">',
        '<form action="java&#10;script:run()"><button formaction="javascript:run()">go</button></form>',
        '<math href="javascript:run()"><mi xlink:href="javascript:run()">x</mi></math><svg onload="run()"></svg>',
        '<p><template shadowrootmode="open"><img onerror="run()"><script>run()</script></template></p>',
        '<meta http-equiv="refresh" content="0;javascript:run()"><noembed><img onerror="run()"></noembed>',
        '<div style="background: url(javascript:run())"></div>',
    ],
)
def test_nothing_that_can_run_stays(markup):
    assert "run(" not in clean(markup)


def test_data_cannot_close_the_element_around_it():
    cleaned = clean('<p><noscript><script type="application/json">"</noscript><img onerror=run()>"</script></noscript>')
    assert "<img" not in cleaned


def test_text_in_a_shadow_root_stays():
    assert "<b>Lamp</b>" in clean('<p><template shadowrootmode="open"><b>Lamp</b></template></p>')
