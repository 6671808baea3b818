import pytest

from rps.arcade import app, session


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(app, "LINGER", 0.01)
    monkeypatch.setattr(session, "GRACE", 0.05)
