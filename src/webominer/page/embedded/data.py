"""One page's embedded data. Each kind is read when it is first asked for."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from webominer.page.content import Content
from webominer.page.embedded import frameworks, values
from webominer.page.embedded.item import Item
from webominer.page.embedded.markup import marked_things, meta_tags, open_graph_thing
from webominer.page.embedded.schema_org import Graph
from webominer.page.embedded.scripts import parse_json, values_in
from webominer.page.embedded.state import state_items
from webominer.page.images import is_placeholder

_CURRENCY_KEY = re.compile(
    r"""urrency(?:_?[cC]ode|_?[iI](?:so|SO|d)\w*|\.active)?\\?["']?\s*[:=,]\s*"""
    r"""(?:\{[^{}]{0,60}?(?:active|[cC]ode)\\?"?:\s*)?\\?["']([A-Z]{3})\b"""
)
_ATTRIBUTE_HOLDERS = "//@*[contains(., 'rice') and (starts-with(., '{') or starts-with(., '['))]"


class EmbeddedData:
    def __init__(self, content: Content) -> None:
        self._content = content

    @cached_property
    def meta(self) -> dict[str, str]:
        """The `<meta>` tags, by name in lower case."""
        return meta_tags(self._content.document)

    @cached_property
    def open_graph(self) -> Item:
        """What the page's tags say of its subject, which need not be a product."""
        return self._located(Graph([open_graph_thing(self.meta)]).items())[0]

    @property
    def types(self) -> set[str]:
        """The schema.org types on the page, in lower case."""
        return self._graph.types

    @cached_property
    def marked(self) -> list[Item]:
        """The products in JSON-LD, microdata and RDFa."""
        return self._located(self._graph.items())

    @cached_property
    def state(self) -> list[Item]:
        """The products in scripts and attributes."""
        return self._located([item for source, root in self._state_roots() for item in state_items(root, source)])

    @cached_property
    def scripts(self) -> list[tuple[str, str, str]]:
        """The type, id and text of each script in the page."""
        return [
            ((script.attr("type") or "").lower(), script.attr("id") or "", text)
            for script in self._content.document.iter_elements("script")
            if (text := script.text)
        ]

    @cached_property
    def stated_currencies(self) -> Counter[str]:
        """The currencies of the page's marked offers."""
        codes = [item.product.currency for item in (*self.marked, self.open_graph)]
        if not any(codes):
            loose = self._content.document.select("[itemprop=priceCurrency]")
            codes = [values.currency(element.attr("content") or element.text) for element in loose]
        return Counter(filter(None, codes))

    @cached_property
    def scripted_currencies(self) -> Counter[str]:
        """The currencies that scripts name as a setting or beside a price."""
        codes = (code for _, _, text in self.scripts for code in _CURRENCY_KEY.findall(text))
        return Counter(filter(None, map(values.currency, codes)))

    @cached_property
    def _graph(self) -> Graph:
        blocks = [parse_json(text) for kind, _, text in self.scripts if "ld+json" in kind]
        return Graph([*blocks, *marked_things(self._content.document)])

    def _state_roots(self) -> Iterator[tuple[str, object]]:
        flight = []
        for kind, name, text in self.scripts:
            if "__next_f.push" in text[:60]:
                flight.append(text)
            elif "ld+json" in kind or "rice" not in text or "template" in kind or "html" in kind:
                continue
            elif name == "__NUXT_DATA__":
                yield "nuxt", frameworks.from_table(parse_json(text))
            elif text[:200].lstrip()[:1] in ("{", "[") and kind not in ("", "text/javascript", "module"):
                yield "json", parse_json(text)
            elif "streamController.enqueue(" in text[:100]:
                yield "router", frameworks.router_stream(text)
            elif "__NUXT__" in text[:40] and "(function(" in text[:60]:
                yield "nuxt", frameworks.nuxt_function(text)
            else:
                yield from (("script", value) for value in values_in(text))
        yield from (("flight", value) for value in frameworks.flight_values(flight))
        for text in self._content.document.xpath(_ATTRIBUTE_HOLDERS):
            yield "attribute", parse_json(str(text))

    def _located(self, items: list[Item]) -> list[Item]:
        absolute = self._content.absolute
        for item in items:
            product = item.product
            product.url, product.image = absolute(product.url), absolute(product.image)
            if product.image and is_placeholder(product.image):
                product.image = None
            for variant in product.variants:
                variant.url = absolute(variant.url)
        return items
