"""A shop that is drawn by JavaScript, in a real Chromium that has no network but the fetcher."""

import json

import pytest

from tests.crawl.site import Reply, Site, card, changes, expected, offers, redirect
from webominer.errors import WebominerError
from webominer.fetch import rendering

SHELL = '<!DOCTYPE html><html lang="en"><body><div id="root"></div><script src="/app.js"></script></body></html>'
APP = """
const root = document.getElementById('root'), path = location.pathname;
let batch = 0, busy = false;
async function more() {
  if (busy) return;
  busy = true;
  const data = await (await fetch('/api' + path, {method: 'POST', body: String(batch++)})).json();
  document.querySelector('ul').insertAdjacentHTML('beforeend', data.cards);
  if (data.last) document.querySelector('#more')?.remove(); else busy = false;
}
if (path === '/') root.innerHTML = '<nav><a href="/scroll">Kitchen</a> <a href="/press">Garden</a></nav>';
else {
  root.innerHTML = '<style>li {height: 400px}</style><h1>Things</h1><ul></ul>';
  if (path === '/press') root.innerHTML += '<button id="more" onclick="more()">Load more</button>';
  else onscroll = () => scrollY + innerHeight > document.body.scrollHeight - 99 && more();
  more();
}
"""


def batches(first, failing=None):
    def reply(request):
        batch = int(request.body)
        cards = "".join(map(card, range(first + 5 * batch, first + 5 * batch + 5)))
        return Reply(status=500) if batch == failing else json.dumps({"cards": cards, "last": batch == 2})

    return reply


@pytest.fixture
def browser(chromium, monkeypatch):
    monkeypatch.setattr("webominer.fetch.tab._QUIET_SECONDS", 1)  # room for a loaded machine


@pytest.fixture
def drawn(site):
    site.pages = dict.fromkeys(["/", "/scroll", "/press"], SHELL)
    site.pages |= {"/app.js": Reply(APP, headers={"Content-Type": "text/javascript"})}
    site.pages |= {"/api/scroll": batches(0), "/api/press": batches(20)}
    return site


def test_it_scrolls_and_presses_load_more_and_reaches_no_other_server(browser, drawn, store, run):
    with Site() as other:
        reach = f"fetch('{other.url}/a'); new WebSocket('ws://{other.name}/b'); new Image().src = '{other.url}/c';"
        drawn.pages["/app.js"].body += reach
        report = run(drawn.url, render=True)
        assert other.log == []
    assert (report.status, report.warnings) == ("done", ())
    assert offers(store) == expected([*range(15), *range(20, 35)])
    assert drawn.paths.count("/app.js") == 1

    drawn.pages["/api/press"] = batches(20, failing=2)
    assert "got HTTP 500" in run(f"{drawn.url}/press", render=True).warnings[0]
    assert changes(store) == []


MODULE = """
import {draw} from './draw.js';
const token = document.cookie.match(/XSRF=(\\w+)/)[1];
const answer = await fetch('/collections/api', {headers: {'X-XSRF': token, 'X-Seen': document.cookie}});
draw(answer.ok ? await answer.text() : '');
"""
DRAW = """export const draw = cards => {
  const shadow = document.getElementById('root').attachShadow({mode: 'open'});
  shadow.innerHTML = `<h1>Things</h1><ul><slot></slot>${cards}</ul>`;
};"""


def test_cookies_moved_modules_and_shadow_roots(browser, site, store, run):
    def data(request):
        is_signed = request.headers["X-XSRF"] == "t0k" and "key=hush" in request.headers["Cookie"]
        return "".join(map(card, range(4, 9))) if is_signed else Reply(status=419)

    shell = SHELL.replace("<script", '<script type="module"').replace("</div>", "".join(map(card, range(4))) + "</div>")
    script = {"Content-Type": "text/javascript"}
    site.pages = {"/c": Reply(shell, headers={"Set-Cookie": "XSRF=t0k; Path=/"}), "/collections/api": data}
    site.pages |= {"/app.js": redirect("/v2/app.js"), "/v2/app.js": Reply(MODULE, headers=script)}
    site.pages["/v2/draw.js"] = Reply(DRAW, headers=script)
    run(f"{site.url}/c", render=True, cookies={"key": "hush"}, max_pages=1)
    assert offers(store) == expected(range(9))
    assert {asked.headers["x-seen"] for asked in site.log if "x-seen" in asked.headers} == {"XSRF=t0k"}
    assert "HTTP 419" in run(f"{site.url}/c", render=True, max_pages=1).warnings[0]
    assert changes(store) == []


def test_without_the_extra_the_message_says_what_to_install(drawn, run, monkeypatch):
    assert "Add --render" in run(drawn.url).warnings[0]
    monkeypatch.setattr(rendering, "find_spec", lambda name: None)
    with pytest.raises(WebominerError, match=r"pip install 'webominer\[browser\]'"):
        run(drawn.url, render=True)
