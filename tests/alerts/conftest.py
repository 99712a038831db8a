import pytest

from tests.support.web import receiving


@pytest.fixture
def receiver():
    with receiving() as opened:
        yield opened


@pytest.fixture(autouse=True)
def secrets(tmp_path, monkeypatch):
    monkeypatch.setenv("WEBOMINER_SECRETS", str(tmp_path / "secrets"))
    return tmp_path / "secrets"
