"""One page's embedded data. Each kind is read when it is first asked for."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from webominer.page.content import Content
from webominer.page.dom import Element
from webominer.page.embedded import frameworks, state, values
from webominer.page.embedded.item import Item
from webominer.page.embedded.markup import marked_things, meta_tags, open_graph_thing
from webominer.page.embedded.schema_org import MOST_PARTS, Graph
from webominer.page.embedded.scripts import parse_json, values_in
from webominer.page.embedded.state import state_items
from webominer.page.images import is_placeholder

_CURRENCY_KEY = re.compile(
    r"""urrency(?:_?[cC]ode|_?[iI](?:so|SO|d)\w*|\.active)?\\?["']?\s*[:=,]\s*"""
    r"""(?:\{[^{}]{0,60}?(?:active|[cC]ode)\\?"?:\s*)?\\?["']([A-Z]{3})\b"""
)
SCRIPT_CHARACTERS = 30_000_000
"""Parsed, they can take 30 times their size."""
_MOST_VOTES = 200
_NO_STATE = re.compile(r"ld\+json|template|html")
_JSON_ATTRIBUTES = "//@*[contains(., 'rice') and (starts-with(., '{') or starts-with(., '['))]"


class EmbeddedData:
    def __init__(self, content: Content) -> None:
        self.content = content
        self.unread: set[str] = set()
        """The limits that reading has reached so far. They matter where the data is the source of the products."""

    def report_unread(self) -> None:
        for what in sorted(self.unread):
            self.content.limit_reached(what)

    @cached_property
    def meta(self) -> dict[str, str]:
        """The `<meta>` tags, by name in lower case."""
        return meta_tags(self.content.document)

    @cached_property
    def open_graph(self) -> Item:
        """What the page's tags say of its subject, which need not be a product."""
        return self._located(Graph([open_graph_thing(self.meta)], self.content.day).items())[0]

    @property
    def types(self) -> set[str]:
        """The schema.org types on the page, in lower case."""
        return self._graph.types

    @property
    def countries(self) -> set[str]:
        """Those of the page's postal addresses, as they are written."""
        tagged = (self.meta.get(name, "") for name in ("og:country-name", "business:contact_data:country_name"))
        return {*self._graph.countries, *tagged, self.meta.get("geo.region", "").partition("-")[0]} - {""}

    @cached_property
    def marked(self) -> list[Item]:
        """The products in JSON-LD, microdata and RDFa."""
        items = self._graph.items()
        if self._graph.has_more_parts:
            self.content.limit_reached(f"more than {MOST_PARTS} offers or reviews of a product", loses_products=False)
        return self._located(items)

    def in_scripts(self, about: Sequence[str] = (), *, with_variants: bool = True) -> Iterator[list[Item]]:
        """The products of each value in the scripts. A script that has none of the words `about` is not parsed."""
        for source, root in self._state_roots(about):
            if items := state_items(root, source, with_variants=with_variants):
                if len(items) > state.MOST_ITEMS:
                    items.pop()
                    self.unread.add(f"more than {state.MOST_ITEMS:,} products in a script")
                yield self._located(items)

    def in_attributes(self, sample: Sequence[Element] | None = None) -> list[Item]:
        """The products in attributes that hold JSON: in all, or only in those that the sample's elements use."""
        document = self.content.document
        if sample is None:
            found = document.xpath(_JSON_ATTRIBUTES)
            texts = list(map(str, found)) if isinstance(found, list) else []
        else:
            names = {name for element in sample for name in element.attrs if _holds_json(name, element.attr(name))}
            texts = [each.attr(name) or "" for name in sorted(names) for each in document.select(f"[{name}]")]
        return self._located([item for text in texts for item in state_items(parse_json(text), "attribute")])

    @cached_property
    def scripts(self) -> list[tuple[str, str, str]]:
        """The type, id and text of each script in the page."""
        scripts, room = [], SCRIPT_CHARACTERS
        for script in self.content.document.select("script"):
            if len(text := script.text) > room:
                self.content.limit_reached(f"more than {SCRIPT_CHARACTERS:,} characters in its scripts")
            elif text:
                room -= len(text)
                scripts.append(((script.attr("type") or "").lower(), script.attr("id") or "", text))
        return scripts

    @cached_property
    def stated_currencies(self) -> Counter[str]:
        """The currencies of the page's marked offers."""
        codes = [item.product.currency for item in (*self.marked, self.open_graph)]
        if not any(codes):
            loose = self.content.document.select("[itemprop=priceCurrency]")
            codes = [values.currency(element.attr("content") or element.text) for element in loose]
        return Counter(filter(None, codes))

    @cached_property
    def loose_availability(self) -> list[str | None]:
        """What the page's only microdata on stock says, where no product holds it."""
        loose = self.content.document.select("[itemprop=availability]")
        return [values.availability(each.attr("href") or each.attr("content")) for each in loose if len(loose) == 1]

    @cached_property
    def scripted_currencies(self) -> Counter[str]:
        """The currencies that scripts name as a setting or beside a price."""
        codes = (found[1] for _, _, text in self.scripts for found in _CURRENCY_KEY.finditer(text))
        return Counter(filter(None, map(values.currency, islice(codes, _MOST_VOTES))))

    @cached_property
    def _graph(self) -> Graph:
        blocks = [parse_json(text, self.unread) for kind, _, text in self.scripts if "ld+json" in kind]
        return Graph([*blocks, *marked_things(self.content.document)], self.content.day)

    def _state_roots(self, about: Sequence[str]) -> Iterator[tuple[str, object]]:
        flight = []
        for kind, name, text in self.scripts:
            if "__next_f.push" in text[:60]:
                flight.append(text)
            elif _NO_STATE.search(kind) or "rice" not in text or (about and not any(word in text for word in about)):
                continue
            elif name == "__NUXT_DATA__":
                yield "nuxt", frameworks.from_table(parse_json(text))
            elif text[:200].lstrip()[:1] in ("{", "[") and kind not in ("", "text/javascript", "module"):
                yield "json", parse_json(text, self.unread)
            elif "streamController.enqueue(" in text[:100]:
                yield "router", frameworks.router_stream(text)
            elif "__NUXT__" in text[:40] and "(function(" in text[:60]:
                yield "nuxt", frameworks.nuxt_function(text)
            else:
                yield from (("script", value) for value in values_in(text, self.unread))
        if any(word in text for text in flight for word in about or ("rice",)):
            yield from (("flight", value) for value in frameworks.flight_values(flight, about))

    def _located(self, items: list[Item]) -> list[Item]:
        absolute = self.content.absolute
        for item in items:
            product = item.product
            if item.has_more_variants:
                self.content.limit_reached(
                    f"more than {state.MOST_VARIANTS} variants of a product", loses_products=False
                )
            product.url, product.image = absolute(product.url), absolute(product.image)
            if product.image and is_placeholder(product.image):
                product.image = None
            for variant in product.variants:
                variant.url = absolute(variant.url)
        return items


def _holds_json(name: str, value: str | None) -> bool:
    return bool(value and value[0] in "{[" and "rice" in value and re.fullmatch(r"[a-z][a-z0-9_-]*", name))
