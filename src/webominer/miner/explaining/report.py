"""One HTML file: the outlined page, with the evidence beside it."""

from collections.abc import Iterator
from html import escape

from webominer.miner.explaining.explanation import Explanation
from webominer.miner.explaining.outline import outlined_html, style
from webominer.miner.explaining.records import Block, Evidence, Field, Region

_LEGEND = {
    "region": "data region",
    "record": "record",
    **{name: name for name in ("list", "form", "text", "noise", "singleton", "structure")},
}
_ROLES = ("title", "price", "old_price", "brand", "number")
STRONGEST = 6


def report_html(explanation: Explanation) -> str:
    panel = "".join(_panel(explanation))
    return outlined_html(
        explanation,
        "<style>html { margin-right: 400px !important; }</style>"
        '<div style="all: initial !important"><template shadowrootmode="open">'
        f"<style>{style('outline')}{style('report')}</style><aside>{panel}</aside></template></div>",
    )


def in_words(evidence: Evidence) -> str:
    return ", ".join(f"{name} {weight:+.1f}" for name, weight in evidence[:STRONGEST])


def rivals_in_words(field: Field) -> str:
    return "; ".join(f"{text[:60]} ({score:+.1f})" for text, score in field.rivals)


def _panel(explanation: Explanation) -> Iterator[str]:
    page = explanation.page
    yield f"<h1>{escape(page.title or 'Page')}</h1><p><small>{escape(page.url or '')}</small></p>"
    yield f"<p>Kind: {page.kind}. Products: {len(page.products)}"
    yield f" of a stated {page.stated_total:,}.</p>" if page.stated_total else ".</p>"
    if page.next_url:
        yield f"<p>Next page: <small>{escape(page.next_url)}</small></p>"
    yield from (f'<p class="warning">{escape(warning)}</p>' for warning in page.warnings)
    yield '<p class="legend">'
    yield from (f'<span data-outline="{kind}">{name}</span> ' for kind, name in _LEGEND.items())
    yield "</p><p>" + " ".join(f'<mark data-role="{role}">{role}</mark>' for role in _ROLES) + "</p>"
    for region in explanation.regions:
        if region.type == "product":
            where = region.detail or f'<a href="#{region.blocks[0].id}">data region</a>'
            yield f"<h2>Products: {where}</h2>"
            yield from (part for block in region.blocks for part in _product(block))
    others = [region for region in explanation.regions if region.type != "product"]
    yield "<h2>Other tuples</h2>" * bool(others)
    yield from (_other(region, block) for region in others for block in region.blocks)
    for proposal in explanation.proposals:
        yield f"<h2>Proposed pattern table, for {proposal.records} records</h2><pre>{escape(proposal.table)}</pre>"


def _product(block: Block) -> Iterator[str]:
    price = " ".join(block.values.get(name, "") for name in ("price", "currency"))
    yield "<details open>" if block.number == 1 else "<details>"
    yield f"<summary>{block.number}. {escape(block.label)} <b>{escape(price)}</b>"
    yield f"</summary><p>Confidence {block.confidence:.2f}. "
    if block.path:
        yield f"Path <code>{block.path}</code>, row “{escape(block.row or '')}”. "
    if block.start < block.end:
        yield f'<a href="#{block.id}">Show</a>'
    yield "</p><table>"
    for field in block.fields:
        yield f'<tr><th><mark data-role="{field.role}">{field.role}</mark></th><td>{escape(field.text[:200])}'
        if field.score is not None:
            yield f"<br><small>{field.score:+.1f}: {escape(in_words(field.evidence))}</small>"
        yield f"<br><small>Passed over: {escape(rivals_in_words(field))}</small>" * bool(field.rivals) + "</td></tr>"
    if block.evidence:
        yield f"<tr><th>{'card' if block.path else 'page'}</th>"
        yield f"<td><small>{escape(in_words(block.evidence))}</small></td></tr>"
    for name, value in block.values.items():
        if all((field.role, field.text) != (name, value) for field in block.fields):
            yield f"<tr><th><small>{name}</small></th><td><small>{escape(value[:200])}</small></td></tr>"
    yield "</table></details>"


def _other(region: Region, block: Block) -> str:
    return (
        f'<p><a href="#{block.id}">{escape(region.detail or region.type)}</a> <small>{region.zone}</small>'
        f" <code>{escape((block.path or '')[:80])}</code><br><small>{escape(block.label)}</small></p>"
    )
