import pytest

from rps.arcade import app, controller


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(app, "CARD_DELAY_SECONDS", 0.01)
    monkeypatch.setattr(controller, "LEAVE_TIMEOUT_SECONDS", 0.05)
