import pytest


@pytest.fixture(autouse=True)
def away_from_any_dotenv(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
