"""`webominer mcp`, asked by the SDK's own client."""

import asyncio
import json
import sys

import pytest

from tests.output.market import SECRETS, fill

mcp = pytest.importorskip("mcp", reason="needs the mcp extra")


def session(db, calls, *flags):
    """The server's tools, and its answer to each call."""

    async def talk():
        start = mcp.StdioServerParameters(command=sys.executable, args=["-m", "webominer", "mcp", "--db", db, *flags])
        async with mcp.Client(start, read_timeout_seconds=120) as client:
            tools = (await client.list_tools()).tools
            return tools, [await client.call_tool(*call) for call in calls(tools)]

    return asyncio.run(talk())


def with_own_views(warehouse):
    with fill(warehouse)._write() as connection:
        connection.exec_driver_sql("CREATE VIEW paid AS SELECT offer_id, cost FROM own_offer")
        connection.exec_driver_sql("CREATE VIEW dearest AS SELECT max(cost) AS cost FROM paid")


def test_every_tool_answers_and_none_tells_a_cost(warehouse, db):
    with_own_views(warehouse)
    needed = {"shop": "mine", "query": "SELECT * FROM offer"}

    def calls(tools):
        each = [(tool.name, {name: needed[name] for name in tool.input_schema.get("required", ())}) for tool in tools]
        return [*each, ("tables", {"limit": 500}), ("sql", {"query": "SELECT * FROM dearest"})]

    tools, (*answers, tables, refused) = session(db, calls)
    names = {row["name"] for row in tables.structured_content["rows"]}
    assert "offer_detail" in names and not names & {"paid", "dearest"}
    assert refused.is_error and "dearest may hold costs" in refused.content[0].text
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
    assert [answer.content[0].text for answer in answers if answer.is_error] == []
    rows = {tool.name: answer.structured_content["rows"] for tool, answer in zip(tools, answers, strict=True)}
    assert [(row["sku"], row["rank"], row["lowest"]) for row in rows["position"]] == [
        ("kettle", 2, "75.00"),
        ("lamp", 1, "55.00"),
    ]
    told = json.dumps(rows)
    assert not [secret for secret in SECRETS if f'"{secret}"' in told or f" {secret}" in told]
    for table in warehouse.tables():
        if f'"{table["name"]}"' in told:
            assert "61.37" not in str(warehouse.sql(f'SELECT * FROM "{table["name"]}"')), table["name"]


def test_paging_and_wrong_calls(sqlite_warehouse, sqlite_db):
    fill(sqlite_warehouse)
    calls = [
        ("search", {"words": "kettle", "max_price": 80, "sort": "price", "limit": 1, "offset": 1}),
        ("shops", {"limit": 3}),
        ("search", {"maximum": 80}),
        ("search", {"shop": "nowhere"}),
        ("sql", {"query": "DELETE FROM offer"}),
        ("sql", {"query": "SELECT cost FROM Own_Offer"}),
        ("position", {"shop": "mine", "min_margin": "50%"}),
        ("under_minimum", {"shop": "mine"}),
    ]
    _, (last, first, *wrong) = session(sqlite_db, lambda _: calls)
    found = json.loads(last.content[0].text)
    assert ([row["price"] for row in found["rows"]], found["has_more"]) == (["75.00"], False)
    assert first.structured_content["has_more"]
    causes = ["maximum", "nowhere", "only reads", "--with-costs", "min_margin", "no tool"]
    assert [(it.is_error, cause in it.content[0].text) for it, cause in zip(wrong, causes, strict=True)] == [
        (True, True)
    ] * 6


def test_costs_on_request(sqlite_warehouse, sqlite_db):
    with_own_views(sqlite_warehouse)
    calls = [("position", {"shop": "mine", "words": "kettle", "below": "1%"}), ("under_minimum", {"shop": "mine"})]
    _, answers = session(sqlite_db, lambda _: [*calls, ("sql", {"query": "SELECT * FROM dearest"})], "--with-costs")
    [own], under, [dearest] = (answer.structured_content["rows"] for answer in answers)
    assert (own["cost"], own["suggested"], "75.00" in [row["rival_price"] for row in under]) == (*SECRETS, True)
    assert dearest["cost"]
