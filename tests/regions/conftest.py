from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def example1():
    """A list page in the manner of the paper's Figure 1."""
    return Path(__file__).with_name("example1.html").read_bytes()
