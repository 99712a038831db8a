import pytest

from tests.support.web import receiving


@pytest.fixture
def receiver():
    with receiving() as opened:
        yield opened
