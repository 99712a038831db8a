"""Drawings of the demo's articles."""

import re
from string import Template

from webominer.demo.shops import ARTICLES, DATA, Article

_BODIES = {
    "Black": "#2b303b",
    "Silver": "#aab2bf",
    "White": "#dfe3ea",
    "Red": "#c2413b",
    "Blue": "#3566b8",
    "Green": "#3d8a68",
}
_SKIES = [("#ff9a62", "#7b4bd6"), ("#4fd1c5", "#2456c9"), ("#ffd36e", "#e8567c"), ("#8ec5ff", "#4338ca")]
_ADDRESS = re.compile(r"/img/wm-demo-(\w+)\.svg$")


def picture_path(article: Article) -> str:
    return f"/img/wm-demo-{article.mpn.lower()}.svg"


def bundled(url: str) -> bytes | None:
    """The SVG behind one of the demo's picture addresses, which outlives the demo's servers."""
    named = _ADDRESS.search(url)
    article = named and next((each for each in ARTICLES if each.mpn.lower() == named[1]), None)
    if not article:
        return None
    drawing = Template((DATA / "pictures" / f"{article.kind}.svg").read_text(encoding="utf-8"))
    light, dark = _SKIES[article.number % len(_SKIES)]
    label = article.facts.get("capacity") or article.facts.get("weight", "")
    return drawing.substitute(body=_BODIES[article.colour], light=light, dark=dark, label=label).encode()
