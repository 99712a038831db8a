"""A real Chromium for tests."""

import shutil

import pytest


@pytest.fixture(scope="session")
def chromium():
    """The path of Chromium."""
    pytest.importorskip("playwright", reason="needs the browser extra")
    return next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    ) or pytest.skip("needs Chromium on PATH")
