"""A page's breadcrumb, as its JSON-LD states it."""

from webominer.page.content import Content
from webominer.page.embedded import values
from webominer.page.embedded.offer_prices import Thing
from webominer.page.embedded.schema_org import Graph
from webominer.page.embedded.scripts import LONGEST_LITERAL, parse_json


def stated_trail(content: Content) -> list[tuple[str, str | None]]:
    """The title and the address of each step of the longest one."""
    scripts = (
        each.text for each in content.document.select("script") if "ld+json" in (each.attr("type") or "").lower()
    )
    blocks = [parse_json(text) for text in scripts if len(text) < LONGEST_LITERAL and "BreadcrumbList" in text]
    graph = Graph(blocks, content.day)
    trails = [[step for item in _items(each) if (step := _step(item, content))] for each in graph.breadcrumbs]
    return max(trails, key=len, default=[])


def _items(trail: Thing) -> list[Thing]:
    items = (item for each in values.as_list(trail.get("itemListElement")) for item in values.as_list(each))
    return sorted(
        (item for item in items if isinstance(item, dict)), key=lambda it: values.count(it.get("position")) or 0
    )


def _step(item: Thing, content: Content) -> tuple[str, str | None] | None:
    target = item.get("item")
    inner = target if isinstance(target, dict) else {"@id": target}
    name = values.text(item.get("name") or inner.get("name"))
    address = inner.get("@id") or inner.get("url") or item.get("url")
    return (name, content.absolute(address) if isinstance(address, str) else None) if name else None
