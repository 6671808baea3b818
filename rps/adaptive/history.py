"""The latest rounds from one player's side, told in several ways."""

ROUNDS_KEPT = 1000

# Each telling, or track, has a name and one byte a round.
History = dict[str, bytes]


def record(history: History, own: int, other: int) -> None:
    """Add a round in which the player chose `own` against `other`."""
    previous = history["own"][-1] if history else own
    latest = {
        "nothing": 0,
        "own": own,
        "other": other,
        "both": 3 * own + other,
        "sum": (own + other) % 3,
        "result": (own - other) % 3,  # draw, win, loss
        "shift": (own - previous) % 3,  # stay, up, down
    }
    for track, symbol in latest.items():
        kept = history.get(track, b"")[1 - ROUNDS_KEPT:]
        history[track] = kept + bytes([symbol])
