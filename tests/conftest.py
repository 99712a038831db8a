import gc
import os
from pathlib import Path

import pytest

pytest_plugins = ["tests.support.databases", "tests.support.browser", "tests.support.demo"]

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_configure():
    # Each test process holds every library that any test uses, and searching all that for garbage is slow.
    gc.set_threshold(50_000)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session")
def shared():
    """The folder of third-party pages and data beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("needs ../shared, which holds third-party pages and data")
    return SHARED


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    return _failed_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _failed_if_skipped((yield))


def _failed_if_skipped(report):
    if report.skipped and os.environ.get("WEBOMINER_NO_SKIPS") and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"no test may skip here: {report.longrepr}"
    return report
