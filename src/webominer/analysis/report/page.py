"""A report as one HTML page that needs nothing else."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from webominer.analysis.amounts import money
from webominer.analysis.report import charts
from webominer.analysis.report.contents import Report
from webominer.output.text import printable

ROWS_SHOWN = 12

_TEMPLATES = Environment(
    loader=PackageLoader(__package__, "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: "" if value is None else printable(value) if type(value) is str else value,
)
_TEMPLATES.filters |= {"money": money, "count": "{:,}".format, "day": lambda at: f"{at.day} {at:%b}" if at else "never"}


def page(report: Report) -> str:
    undercut = [row for row in report.position if (row["rank"] or 0) > 1]
    return _TEMPLATES.get_template("page.html").render(
        report=report,
        title=report._title,
        figures=report._figures(),
        has_costs="cost" in report.position.columns,
        undercut=sorted(undercut, key=lambda row: row["lowest"] / (row["price"] + (row["shipping"] or 0))),
        bands=charts.index_bands(report.position),
        chart=charts.level_chart(report.levels, report.shop),
        movers=charts.moves_by_shop(report.moves),
        size=charts,
        shown=ROWS_SHOWN,
    )
