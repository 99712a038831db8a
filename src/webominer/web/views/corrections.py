"""Correcting a shop by pointing at the right amount or title on one of its cards."""

import json
from dataclasses import asdict, replace
from typing import Any

from pydantic import Field

from webominer.errors import UsageError
from webominer.miner.corrections import Corrections, read_corrections
from webominer.miner.explaining.choices import choices
from webominer.output.text import counted
from webominer.web.formats import shop_address
from webominer.web.routing import Answer, Id, Input, Routes
from webominer.web.shapes import Shape
from webominer.web.site import MORE_PATIENCE, Site
from webominer.web.tasks import Result, Task
from webominer.web.views.inspector import stored_page
from webominer.web.views.shops import WhichShop
from webominer.web.views.tasks import TASK_PAGE, Begun

PREVIEWED_PAGES = 5
MOST_EFFECTS = 100

routes = Routes("Corrections")


class Pointed(Input):
    page_id: Id
    product: Id = Field(1, description="Its place on the page, from 1.")
    price: str | None = Field(None, description="The `selector` of one of the choices.")
    title: str | None = Field(None, description="The `selector` of one of the choices.")
    price_example: str | None = Field(None, description="Or the right price, as this page shows it.")
    title_example: str | None = Field(None, description="Or the right title.")


class Choice(Shape):
    role: str = Field(description="price or title.")
    text: str
    selector: str | None = Field(description="Null where nothing sets it apart from the card's other texts.")
    is_chosen: bool = Field(description="Whether it is what is read now.")


class Effect(Shape):
    title: str | None
    field: str
    before: Any
    after: Any


class Correction(Shape):
    shop: str
    choices: list[Choice]
    corrections: str | None = Field(description="The shop's corrections file as it would be, once something is chosen.")
    total: int = Field(description=f"How many values would differ on the shop's latest {PREVIEWED_PAGES} pages.")
    effects: list[Effect] = Field(description=f"The first {MOST_EFFECTS} of them.")


@routes.view("/correct", "correct.html", Correction)
def preview_correction(site: Site, query: Pointed) -> Answer:
    """A card's amounts and texts, and what choosing others would do to the shop's cards. Nothing is stored."""
    return site.slowly(("correct", repr(query)), lambda: _preview(site, query), MORE_PATIENCE)


def _preview(site: Site, query: Pointed) -> Answer:
    shop, snapshot, options = stored_page(site, query.page_id)
    text = _corrected(options["corrections"], query)
    effects = site.warehouse.preview_corrections(shop, text, pages=PREVIEWED_PAGES) if text else []
    return {
        "shop": shop,
        "choices": [asdict(each) for each in choices(snapshot.html(), snapshot.url, query.product, **options)],
        "corrections": text,
        "total": len(effects),
        "effects": effects[:MOST_EFFECTS],
        "previewed_pages": PREVIEWED_PAGES,
    }


@routes.action("/correct/save", Begun, TASK_PAGE)
def save_correction(site: Site, given: Pointed) -> Answer:
    """Keep a correction, read the shop's pages again, and mend its history."""
    shop, _, options = stored_page(site, given.page_id)
    if (text := _corrected(options["corrections"], given)) is None:
        raise UsageError("choose the right amount or title first")
    _remember(site, shop, [*earlier_corrections(site, shop), options["corrections"]])
    return _correct(site, shop, text, f"Correcting {shop}")


@routes.action("/correct/undo", Begun, TASK_PAGE)
def undo_correction(site: Site, given: WhichShop) -> Answer:
    """Go back to the shop's corrections as they were before the last one, or to none."""
    if site.warehouse.corrections(given.name) is None:
        raise UsageError(f"{given.name} has no correction to undo")
    *older, last = earlier_corrections(site, given.name) or [None]
    _remember(site, given.name, older)
    return _correct(site, given.name, last, f"Undoing the correction of {given.name}")


def earlier_corrections(site: Site, shop: str) -> list[str | None]:
    return list(site.preferences.get(f"corrections.{site.preferences.shop_id(shop)}") or [])


def _remember(site: Site, shop: str, texts: list[str | None]) -> None:
    site.preferences.put(f"corrections.{site.preferences.shop_id(shop)}", texts)


def _correct(site: Site, shop: str, text: str | None, title: str) -> Answer:
    def work(task: Task) -> Result:
        task.progress = "Its pages are being read again"
        report = site.warehouse.correct_shop(shop, text)
        summary = f"{counted(report.pages, 'page was', 'pages were')} read again, and the history follows them."
        return Result(
            summary, report.warnings, report.failures, [(f"{shop_address(shop)}#corrections", "See the shop")]
        )

    return {"task": site.start_task(title, work)}


def _corrected(current: str | None, given: Pointed) -> str | None:
    """The shop's corrections with those that were pointed at, or None if nothing was."""
    examples = {role: text for role in ("price", "title") if (text := getattr(given, f"{role}_example"))}
    selectors = {role: text for role in ("price", "title") if (text := getattr(given, role)) and role not in examples}
    if not examples and not selectors:
        return None
    old = read_corrections(current or "")
    new = replace(
        old,
        selectors={role: text for role, text in old.selectors.items() if role not in examples} | selectors,
        examples={role: text for role, text in old.examples.items() if role not in selectors} | examples,
    )
    read_corrections(text := _as_toml(new))  # refuses a wrong selector
    return text


def _as_toml(corrections: Corrections) -> str:
    entries = [("", "card", corrections.card)] if corrections.card else []
    entries += [(f"[{role}]\n", "selector", text) for role, text in corrections.selectors.items()]
    entries += [(f"[{role}]\n", "example", text) for role, text in corrections.examples.items()]
    return "\n".join(f"{table}{key} = {json.dumps(text, ensure_ascii=False)}\n" for table, key, text in entries)
