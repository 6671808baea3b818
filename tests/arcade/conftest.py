import pytest

from rps.arcade import app, match


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(app, "LINGER", 0.01)
    monkeypatch.setattr(match, "GRACE", 0.05)
