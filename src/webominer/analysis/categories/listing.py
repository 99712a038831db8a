"""The hierarchy with its counts."""

from sqlalchemy import distinct, func

from webominer.analysis.categories.taxonomy import SEPARATOR
from webominer.analysis.questions.selection import Selection
from webominer.output.rows import Rows
from webominer.warehouse.schema.core import offer
from webominer.warehouse.schema.questions import category, offer_category


def category_rows(selection: Selection) -> Rows:
    """Each category before those below it, whose offers it counts too."""
    named = category.c["path", "name", "depth"]
    query = selection.select(
        *named, func.count().label("offers"), func.count(distinct(offer.c.company_id)).label("shops")
    )
    query = query.join(offer_category, offer_category.c.offer_id == offer.c.id)
    query = query.join(category, category.c.id == offer_category.c.category_id).group_by(*named)
    rows = map(dict, selection.connection.execute(query).mappings())
    ordered = sorted(rows, key=lambda row: row["path"].casefold().split(SEPARATOR))
    return Rows(ordered, query.selected_columns.keys(), warnings=selection.warnings)
