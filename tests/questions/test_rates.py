import http.server
import random
import threading
from datetime import date, timedelta
from decimal import Decimal

import pytest
from click.testing import CliRunner
from currency_converter import CurrencyConverter

from tests.questions.shops import look, product, titles
from webominer.cli.main import main
from webominer.errors import UsageError, WebominerError

FUTURE_RATES = b"Date,USD,JPY,CYP,\n2090-01-03,2.5,200,N/A,\n2090-01-02,2.0,190,N/A,\n"


def rate(warehouse, base, quote, on):
    return next(((it["rate"], it["source"]) for it in warehouse.rates(on, base=base) if it["quote"] == quote), None)


def test_published_rates_agree_with_the_package_that_carries_them(sqlite_warehouse):
    oracle = CurrencyConverter(fallback_on_missing_rate=True, fallback_on_missing_rate_method="last_known")
    chance = random.Random(1)
    for _ in range(40):
        day = date(2000, 1, 1) + timedelta(days=chance.randrange(9000))
        base, quote = chance.sample(["USD", "EUR", "CAD", "JPY", "GBP"], 2)
        expected = oracle.convert(1, base, quote, day)
        assert float(rate(sqlite_warehouse, base, quote, day)[0]) == pytest.approx(expected, rel=1e-6)


def test_limits_and_sorting_never_mix_currencies_silently(warehouse):
    look(warehouse, "north", product("Dollar kettle", "190"), product("Cheap kettle", "20"))
    look(warehouse, "south", product("Euro kettle", "195", "EUR"), product("Dong kettle", "100", "VND"))
    ordered = warehouse.search(sort="price")
    assert [row["currency"] for row in ordered] == ["EUR", "USD", "USD", "VND"]
    assert "EUR, USD, VND" in ordered.warnings[0]
    converted = warehouse.search(max_price=200, currency="USD")
    assert titles(converted) == ["Cheap kettle", "Dollar kettle"]
    assert "no rate from VND to USD" in converted.warnings[0]
    ordered = warehouse.search(sort="-price", currency="USD")
    assert [row["converted_price"] for row in ordered] == [Decimal("204.07"), 190, 20, None]  # 1.0465 on 2025-03-03
    assert (ordered[0]["price"], ordered[0]["currency"]) == (195, "EUR")


def test_a_limit_is_read_in_the_main_currency_and_says_so(warehouse, tmp_path):
    look(warehouse, "north", product("Dollar kettle", "180"), product("Dear kettle", "190"))
    assert warehouse.search(max_price=185).warnings == []
    look(warehouse, "south", product("Dinar kettle", "150", "KWD"), product("Yen kettle", "19000", "JPY"))
    warehouse.set_rate("KWD", "USD", "3.25")
    warehouse.set_rate("USD", "JPY", 150)
    found = warehouse.search(max_price=185)
    assert titles(found) == ["Dollar kettle", "Yen kettle"]
    assert "in USD, the warehouse's main currency" in found.warnings[0]
    for answer in (warehouse.history(max_price=185), warehouse.changes(max_price=185)):
        assert (titles(answer), answer.warnings[0]) == (titles(found), found.warnings[0])
    assert warehouse.export(tmp_path / "history.csv", "history", max_price=185) == 2
    assert warehouse.main_currency() == "USD"
    assert titles(warehouse.search("dinar", max_price=185)) == ["Dinar kettle"]
    assert titles(warehouse.search(max_price="¥20,000")) == ["Yen kettle"]


@pytest.mark.parametrize("typed", ["$1,199.99", "1199,99", "1.199,99 CAD", "1 199,99 $", "1'199.99", "cad 1199.99"])
def test_amounts_are_read_as_people_type_them(sqlite_warehouse, typed):
    look(sqlite_warehouse, "north", *(product(price, price, "CAD") for price in ("1199.98", "1199.99", "1200")))
    assert titles(sqlite_warehouse.search(min_price=typed, max_price=typed)) == ["1199.99"]


def test_a_currency_that_is_fixed_to_the_euro_always_has_a_rate(sqlite_warehouse):
    assert rate(sqlite_warehouse, "EUR", "BGN", "2026-06-01") == (Decimal("1.95583"), "fixed")
    assert rate(sqlite_warehouse, "XOF", "USD", "2025-03-03") == (Decimal("0.001595379"), "ECB")  # 1.0465 / 655.957
    assert rate(sqlite_warehouse, "EUR", "HRK", "2020-01-02") == (Decimal("7.4445"), "ECB")  # it still floated
    look(sqlite_warehouse, "sofia", product("Kettle", "195.58", "BGN"), at="2026-12-01")
    (row,) = found = sqlite_warehouse.search(currency="EUR")
    assert (row["converted_price"], found.warnings) == (100, [])


def test_each_price_is_converted_at_the_rate_of_its_day(warehouse):
    warehouse.set_rate("EUR", "USD", 2, on="2025-01-01")
    warehouse.set_rate("USD", "EUR", "0.25", on="2025-02-01")
    look(warehouse, "north", product("Old", "10", "EUR"), at="2025-01-15")
    look(warehouse, "south", product("New", "10", "EUR"), at="2025-02-01")
    assert [row["converted_price"] for row in warehouse.search(currency="USD")] == [20, 40]
    assert titles(warehouse.search(currency="USD", max_price=20)) == ["Old"]
    assert titles(warehouse.search(currency="USD", min_price=40, as_of="2025-02-02")) == ["New", "Old"]


def test_only_a_price_can_lack_a_rate(warehouse):
    look(warehouse, "north", "Kettle", product("Unpriced", None, None))
    assert warehouse.compare(currency="USD", min_price=0).warnings == warehouse.compare(currency="USD").warnings == []
    for shop, day in (("south", "2025-01-01"), ("west", "2025-02-01")):
        look(warehouse, shop, product("Fan", "5", "VND"), at=day)
    assert titles(warehouse.search(currency="USD", max_price=99)) == ["Kettle"]


def test_an_own_rate_beats_and_extends_the_published(warehouse):
    warehouse.set_rate("USD", "VND", 25000)
    assert rate(warehouse, "EUR", "VND", "2025-03-03") == (Decimal("26162.5"), "user and ECB")
    warehouse.set_rate("EUR", "USD", "1.25")
    assert rate(warehouse, "USD", "EUR", "2025-03-03") == (Decimal("0.8"), "user")
    warehouse.set_rate("USD", "EUR", None)
    assert rate(warehouse, "EUR", "USD", "2025-03-03") == (Decimal("1.0465"), "ECB")
    with pytest.raises(UsageError, match="above 0"):
        warehouse.set_rate("USD", "EUR", 0)


def test_old_rates_are_named_until_newer_are_loaded(warehouse):
    assert "rates --update" in warehouse.rates("2090-01-04").warnings[0]
    assert warehouse.load_rates(FUTURE_RATES) == warehouse.load_rates(FUTURE_RATES) == 2
    assert warehouse.rates("2090-01-04").warnings == []
    assert [rate(warehouse, "USD", "JPY", day)[0] for day in ("2090-01-02", "2090-01-04")] == [95, 80]
    warehouse.load_rates(b"Date, USD, \r\n05 January 2090, 3.0, \r\n")
    assert rate(warehouse, "EUR", "USD", "2090-01-05") == (3, "ECB")


@pytest.mark.parametrize(
    "data",
    [b"", b"PK\x03\x04cut", b"<html>\n</html>", b"\xff\xd8", b"Date,USD\n2090-01-02,0", b"Date,USD\n2090-01-02,1,5"],
)
def test_another_kind_of_file_is_refused(sqlite_warehouse, data):
    with pytest.raises(WebominerError, match="not a file of ECB rates"):
        sqlite_warehouse.load_rates(data)


@pytest.mark.parametrize("is_proxy", [False, True])
def test_rates_are_fetched_from_an_address_or_through_the_proxy(sqlite_db, is_proxy):
    class Bank(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path == (source if is_proxy else "/rates.csv") else 404)
            self.end_headers()
            self.wfile.write(FUTURE_RATES)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Bank) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}).start()
        try:
            origin = f"http://127.0.0.1:{server.server_port}"
            source = f"{origin}/rates.csv"  # only a proxy is asked for the whole address
            arguments = ["rates", "--from", source, "--on", "2090-01-03", "--db", sqlite_db, "--format", "csv"]
            result = CliRunner().invoke(main, arguments, env={"WEBOMINER_PROXY": origin if is_proxy else None})
        finally:
            server.shutdown()
    assert "EUR,USD,2.5,2090-01-03,ECB" in result.stdout


def test_a_spreadsheet_s_rates_are_read_or_refused_but_never_misread(sqlite_warehouse):
    sqlite_warehouse.load_rates(b"Date;USD;IDR;CYP\n05.01.2090;1,25;16500,5;n/a")
    assert rate(sqlite_warehouse, "EUR", "USD", "2090-01-05") == (1.25, "ECB")
    for line, cause in [
        ('2090-01-06,1.25,"16,500"', "'16,500' under 'IDR'"),
        ("1/2/2090,1.25,16500", "not '1/2/2090'"),
    ]:
        with pytest.raises(WebominerError, match=cause):
            sqlite_warehouse.load_rates(f"Date,USD,IDR\n{line}".encode())
