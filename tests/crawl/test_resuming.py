"""Stops, kills, and other writers."""

import asyncio
import json
import signal
import subprocess
import sys
import threading
from datetime import timedelta

import pytest

from tests.crawl.site import SMALL_SHOP, Reply, changes, expected, listing, offers, paged, title
from webominer.crawl import crawl, crawl_state, crawls, extract_mirror, mirror_files, refresh, refresh_every, shop_crawl
from webominer.errors import WebominerError

LAST = "/c/garden?page=2"


def stop_at(site, path):
    """An event that is set when the path is asked for, which then gets no answer."""
    stop, body = threading.Event(), site.pages[path]

    def trap(request):
        site.pages[path] = body
        stop.set()
        site.stall(request)

    site.pages[path] = trap
    return stop


def test_a_stopped_crawl_goes_on_and_still_sees_what_is_gone(shop, warehouse):
    crawl(warehouse, shop.url, delay=0.001, workers=1)
    shop.pages |= paged("/c/garden", range(21, 30))
    (stopped,) = refresh(warehouse, workers=1, stop=stop_at(shop, LAST))
    assert stopped.status == crawls(warehouse)[0].status == "stopped"
    assert changes(warehouse) == []
    shop.log.clear()
    (resumed,) = refresh(warehouse, workers=1)
    assert shop.paths == ["/robots.txt", LAST, "/sitemap.xml"]
    assert resumed.kept_pages == 5 and "kept the prices of the 5 pages" in resumed.warnings[0]
    assert (resumed.status, resumed.pages, resumed.products) == ("done", 6, 25)
    assert changes(warehouse) == [("gone", title(20))]


@pytest.mark.parametrize("reason", ["restart", "other options", "too old"])
def test_a_stopped_crawl_is_begun_anew(shop, run, monkeypatch, reason):
    run(shop.url, delay=0.001, stop=stop_at(shop, LAST))
    shop.log.clear()
    if reason == "too old":
        monkeypatch.setattr(crawl_state, "RESUMABLE_FOR", timedelta(0))
    run(shop.url, restart=reason == "restart", exclude=["nothing"] * (reason == "other options"))
    assert "/c/kitchen" in shop.paths


def test_a_crawl_that_fails_at_any_save_ends_as_a_clean_one_does(shop, new_sqlite_db, monkeypatch):
    """The fault comes after the mirror is written and before the commit."""
    monkeypatch.setattr(shop_crawl, "_BATCH_PAGES", 1)
    store_pages = crawl_state.storing.store_pages
    for fatal in (0, 2, 4):
        db, calls = new_sqlite_db(), iter(range(99))

        def failing(connection, pages, again=False, calls=calls, fatal=fatal):
            stored = store_pages(connection, pages, again)
            if next(calls) == fatal:
                raise WebominerError("the disk is full")
            return stored

        monkeypatch.setattr(crawl_state.storing, "store_pages", failing)
        with pytest.raises(WebominerError, match="full"):
            crawl(db, shop.url, delay=0, workers=1)
        (report,) = crawl(db, shop.url, delay=0, workers=1)
        assert (report.status, report.pages, report.products, report.changes) == ("done", 6, 26, 26)
        again = extract_mirror(db, workers=1)
        assert (again.pages, again.failures) == (6, [])


def command(db, *arguments):
    line = [sys.executable, "-m", "webominer", *arguments, "--db", db, "--format", "json"]
    return subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_kill_9_loses_nothing_and_the_same_command_resumes(shop, store, sqlite_db, run):
    """benchmarks/crawl_kills.py does this at 50 random moments."""
    reached = stop_at(shop, "/item/27")
    with command(sqlite_db, "crawl", shop.url, "--details", "--delay", "0.1", "--workers", "2") as process:
        assert reached.wait(120)
        process.kill()
        process.communicate(timeout=60)  # ends only when the workers have let go of the pipes
    assert offers(store) == expected(SMALL_SHOP)
    shop.log.clear()
    assert run(shop.url, details=True).pages == 32
    assert "/c/kitchen" not in shop.paths
    assert offers(store) == expected(SMALL_SHOP)
    assert store.sql("SELECT count(*) AS n FROM observation")[0]["n"] == 2 * 26
    assert len(mirror_files(store)) == 1


def test_ctrl_c_stores_what_was_read_while_queries_go_on(shop, store, sqlite_db):
    reached = stop_at(shop, LAST)
    with command(sqlite_db, "crawl", shop.url, "--delay", "0.01", "--workers", "1") as process:
        assert reached.wait(120)
        assert crawls(store)[0].status == "running"
        (second,) = crawl(store, shop.url, workers=1)
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=60)
    assert "another program is crawling it" in second.warnings[0]
    assert (process.returncode, json.loads(output)[0]["status"]) == (1, "stopped")
    assert errors == "Stopped. What was read is stored, and the same command goes on from there.\n"
    assert offers(store) == expected([*range(16), *range(20, 26)])


def test_one_address_is_crawled_by_one_program_at_a_time(shop, warehouse):
    seconds = []

    def meanwhile(request):
        shop.pages["/robots.txt"] = Reply(status=404)
        seconds.extend(crawl(warehouse, shop.url, workers=1))
        return Reply(status=404)

    shop.pages["/robots.txt"] = meanwhile
    assert crawl(warehouse, shop.url, delay=0, workers=1)[0].ok
    assert seconds[0].status == "failed"
    assert refresh(warehouse, workers=1)[0].ok


def test_it_runs_inside_an_event_loop_and_reports_progress(shop, run):
    seen = []

    async def notebook_cell():
        return run(shop.url, progress=seen.append)

    assert asyncio.run(notebook_cell()) == seen[-1]
    assert (seen[0].status, seen[-1].status) == ("running", "done")


def test_the_schedule_refreshes_until_it_is_stopped(shop, store, run):
    run(shop.url)
    rounds, stop = [], threading.Event()

    def on_round(reports):
        rounds.append(reports[0].changes)
        shop.pages |= paged("/c/garden", range(20, 29))
        if len(rounds) == 2:
            stop.set()

    refresh_every(store, "0.1s", stop=stop, on_round=on_round, workers=1)
    assert rounds == [0, 1]


def test_a_shop_is_one_thing_through_renames_and_addresses(shop, store, run):
    def rename(request, body=shop.pages[LAST]):
        for old, new in (("Tinker", "Thimble"), ("Thimble", "Tack")):
            store.rename_shop(old, new)
        shop.pages[LAST] = body
        return body

    shop.pages[LAST] = rename
    assert run(f"{shop.url}/c/garden", shop="Tinker").shop == "Tack"
    run(f"{shop.url}/c/kitchen")
    assert [(row["shop"], row["offers"]) for row in store.shops()] == [("Tack", 26)]
    assert [report.ok for report in refresh(store, "tack", workers=1)] == [True, True]


def test_a_shop_that_hangs_or_is_removed_does_not_hold_up_the_others(shop, site, store):
    def hang_until_the_other_is_done(request):
        assert other_is_done.wait(60)
        store.remove_shop(site.name)
        return listing(range(6))

    other_is_done = threading.Event()
    site.pages = {"/": hang_until_the_other_is_done}
    reports = crawl(
        store, [site.url, shop.url], delay=0, workers=1, progress=lambda each: each.ok and other_is_done.set()
    )
    assert [(report.status, "removed" in str(report.warnings)) for report in reports] == [
        ("failed", True),
        ("done", False),
    ]
    assert offers(store) == expected(SMALL_SHOP)
