"""Read-only SQL, with a time limit."""

import time
from numbers import Number
from typing import Any

from pydantic import Field

from webominer.errors import WebominerError
from webominer.web.routing import Answer, Input, Routes
from webominer.web.shapes import Shape
from webominer.web.site import Site

SECONDS = 5
MOST_ROWS = 1000
EXAMPLES = {
    "Offers and mean price by shop": (
        "SELECT shop, currency, count(*) AS offers, round(avg(price), 2) AS mean_price\n"
        "FROM product\nGROUP BY shop, currency\nORDER BY offers DESC"
    ),
    "The deepest discounts": (
        "SELECT shop, title, price, old_price, currency,\n"
        "       round(100 - price * 100.0 / old_price) AS percent_off\n"
        "FROM product\nWHERE old_price > price\nORDER BY percent_off DESC\nLIMIT 20"
    ),
    "Changes by kind": "SELECT kind, count(*) AS changes\nFROM change\nGROUP BY kind\nORDER BY changes DESC",
}

routes = Routes("SQL")


class SqlQuery(Input):
    query: str | None = Field(None, description=f"One SELECT. It is stopped after {SECONDS} seconds.")


class Table(Shape):
    name: str
    kind: str = Field(description="table or view.")
    columns: list[str]


class Result(Shape):
    columns: list[str]
    rows: list[dict[str, Any]]
    truncated: bool = Field(description=f"Whether there were more than {MOST_ROWS:,} rows.")
    tables: list[Table]


@routes.view("/sql", "sql.html", Result)
def sql(site: Site, query: SqlQuery) -> Answer:
    """Run a read-only query."""
    answer: Answer = {"columns": [], "rows": [], "truncated": False, "examples": EXAMPLES, "time_limit": SECONDS}
    answer["tables"] = site.kept("tables", site.warehouse.tables)
    if query.query:
        began = time.monotonic()
        try:
            rows = site.warehouse.sql(query.query, timeout=SECONDS, limit=MOST_ROWS)
        except WebominerError as error:
            if not site.is_page:
                raise
            return {**answer, "error": str(error)}
        answer |= {"columns": rows.columns, "rows": list(rows), "truncated": rows.truncated}
        answer["numeric"] = [name for name in rows.columns if any(isinstance(row[name], Number) for row in rows)]
        answer["seconds"] = round(time.monotonic() - began, 3)
    return answer
