"""The next link's accuracy with signs taken away, and the cost of the other tuple types as a multiple of parsing.

python benchmarks/tuples.py [../shared/pages/list]
"""

import gc
import gzip
import json
import random
import re
import sys
import time
from collections import Counter
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

import turbohtml

from webominer import extract
from webominer.miner.extraction import read_page
from webominer.miner.regions.menus import known_menus
from webominer.miner.regions.mining import Regions
from webominer.miner.regions.next_controls import find_controls
from webominer.miner.regions.next_link import next_link
from webominer.miner.seeds import seed
from webominer.page.cleaner import clean
from webominer.page.content import read_content

STAGES = (
    "next link",
    "other tuple types, as in a load",
    "the same when the header and the foot are known",
    "other tuple types, when first asked for after extract",
)


def timed(function, *arguments, **keywords):
    """With the collector paused, as `extract` runs."""
    gc.disable()
    start = time.process_time()
    result = function(*arguments, **keywords)
    seconds = time.process_time() - start
    gc.enable()
    return result, seconds


def leads_to(found, labelled):
    """With rel=next gone, the pager's own link is right too, though it may carry more parameters."""
    ours, theirs = (urlsplit(unquote(address)) for address in (found, labelled))
    return ours.path.rstrip("/") == theirs.path.rstrip("/") and set(parse_qsl(theirs.query)) <= set(
        parse_qsl(ours.query)
    )


def next_links(html, url):
    """As the page is, without rel=next, and without every link that says "next" too."""
    yield "as saved", next_link(read_content(html, url))
    content = read_content(re.sub(rb"""rel=["']?next\b["']?""", b"", html), url)
    yield "without rel=next", next_link(content)
    for control in find_controls(content, lambda _: True):
        control.element.attrs.clear()
    yield "by numbers alone", next_link(content)


def decoding_time():
    chance, decoder = random.Random(1), seed("product").decoder
    kinds = (["image"], ["title", "brand", "number"], ["price", "old_price"])
    blocks = [
        [
            (at, {role: chance.gauss(3 if at < 3 and not rank else -1.5, 2) for rank, role in enumerate(roles)})
            for at, roles in enumerate([*kinds, *chance.choices(kinds, k=chance.randint(0, 7))])
        ]
        for _ in range(10_000)
    ]
    return [timed(list, map(method, blocks))[1] for method in (decoder.decode, decoder.viterbi)]


def main():
    pages = Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/pages/list")
    seconds, counts, links = Counter(), Counter(), {}
    _ = extract('<a href="?page=2">Next</a>').lists  # Word lists and automata are compiled once, on first use.
    for path in sorted(pages.glob("*.json")):
        label = json.loads(path.read_text(encoding="utf-8"))
        html, url = gzip.decompress(path.with_suffix(".html.gz").read_bytes()), label["url"]
        seconds["parse"] += timed(turbohtml.parse, html, detect_encoding=True, positions=False)[1]
        seconds["next link"] += timed(next_link, read_content(html, url))[1]
        page, cleaned = extract(html, url), extract(clean(html, url))
        reading = read_page(html, url)
        spans = [(card.block.start, card.block.end) for card in reading.cards if card and card.context == "card"]
        known_menus.clear()
        for name in STAGES[1:3]:
            reading.content.root.tree.children.clear()
            seconds[name] += timed(Regions, reading.content, spans, product_count=len(spans))[1]
        known_menus.clear()
        seconds[STAGES[3]] += timed(getattr, page, "lists")[1]
        counts.update(["pages", *{each.list_type for each in page.lists}])
        counts.update(name for name in ("forms", "texts", "noise", "singletons", "structures") if getattr(page, name))
        before, after = ([(each.title, each.price) for each in read.products] for read in (page, cleaned))
        counts["the same titles and prices once cleaned"] += before == after
        for name, found in next_links(html, url) if label["products"] and "next" in label else ():
            right = bool(found and label["next"]) and leads_to(found, label["next"])
            links.setdefault(name, Counter()).update(given=bool(found), labelled=bool(label["next"]), right=right)
    for name, count in links.items():
        print(f"next link {name}: {count['right']} right of {count['given']} given, {count['labelled']} labelled")
    for name in STAGES:
        print(f"{name}: {seconds[name] / seconds['parse']:.1f} times the parse")
    print(", ".join(f"{count} {name}" for name, count in counts.most_common()))
    print("10,000 blocks decoded in {:.2f} s; by Viterbi alone, {:.2f} s".format(*decoding_time()))


if __name__ == "__main__":
    main()
