"""The tables of links between offers."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Table, Text

from webominer.warehouse.schema.columns import Id, Instant, metadata, reference

offer_match = Table(
    "offer_match",
    metadata,
    reference("offer_id", "offer", primary_key=True),
    Column("product_id", Id, nullable=False, index=True),  # the smallest offer id of the group
    Column("score", Double),
    Column("reason", Text),
    Column("matched_to", Id),
    Column("fingerprint", BigInteger),  # of the text that was matched
)

match_pair = Table(
    "match_pair",
    metadata,
    reference("left_id", "offer", primary_key=True),
    reference("right_id", "offer", primary_key=True, index=True),
    Column("score", Double, nullable=False, index=True),
    Column("reason", Text, nullable=False),
)

match_word = Table(
    "match_word",
    metadata,
    Column("word", Text, primary_key=True),
    Column("counts", Text, nullable=False),  # JSON: what `matching.vocabulary.Word` holds
    Column("offers", Text, nullable=False),  # JSON: the ids of offers that have the word
)

match_decision = Table(
    "match_decision",
    metadata,
    reference("left_id", "offer", primary_key=True, follow=True),
    reference("right_id", "offer", primary_key=True, index=True, follow=True),
    Column("same", Boolean, nullable=False),
    Column("decided_at", Instant, nullable=False),
)
