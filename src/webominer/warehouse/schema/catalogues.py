"""What only a user's own files say."""

from sqlalchemy import JSON, Column, Table, Text

from webominer.warehouse.schema.columns import Instant, Money, metadata, reference

# Apart from `offer`, so that no search, export, report or alert carries a cost unless it asks for one.
own_offer = Table(
    "own_offer",
    metadata,
    reference("offer_id", "offer", primary_key=True, follow=True),
    Column("at", Instant, nullable=False),
    Column("cost", Money),
    Column("cost_currency", Text),  # null where it is the offer's currency
    Column("min_advertised_price", Money),
    Column("import_keys", JSON(none_as_null=True)),  # the cells by which the shop's own system finds this row
)

catalogue_options = Table(
    "catalogue_options",
    metadata,
    reference("company_id", "company", primary_key=True),
    Column("name", Text, primary_key=True),  # of a file that holds several shops; empty for the shop's own files
    Column("options", JSON, nullable=False),
)
