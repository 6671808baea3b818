import pytest

from rps.arcade import app, controller


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(app, "LINGER", 0.01)
    monkeypatch.setattr(controller, "GRACE", 0.05)
