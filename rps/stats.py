"""All that a record of rounds shows, as text."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, chain

from rps.console.screen import USUAL_COLUMNS, width_of
from rps.console.text import counted, one_line
from rps.habits import FEWEST_ROUNDS, describe_habits
from rps.habits.luck import describe_luck
from rps.rules import MOVES, Round
from rps.summary import summarize

CHART_HEIGHT, CHART_WIDTH = 8, 60  # the most, in rows of bars and columns
UNNAMED = "(not named)"


def describe_game(rounds: list[Round], opponents: Sequence[str] = (),
                  moves: Sequence[str] = MOVES,
                  width: int = USUAL_COLUMNS) -> str:
    """Give player 1's summary, lead, habits and luck, in `width` columns.

    `opponents` names who played each round, if that is known, and `moves` are
    the game's. Sentences are left whole, for show() to fit to the screen.
    """
    if not rounds:
        return "No rounds have been played yet."
    summary = summarize(rounds, seat=1)
    parts = [str(summary), lead_chart(rounds, width),
             describe_habits(rounds, 1, moves, width)]
    if len(rounds) < FEWEST_ROUNDS:  # too few for habits
        parts[-1] = describe_luck(summary.wins, summary.losses)
    if any(opponents):
        parts.append(_records(rounds, opponents))
    return "\n\n".join(parts)


def lead_chart(rounds: Sequence[Round], width: int) -> str:
    """Draw player 1's lead over time, as bars above or below a level line."""
    step = {1: 1, 2: -1, None: 0}
    leads = list(accumulate(step[round_.winner] for round_ in rounds))
    margin = len(f"{len(rounds):+,}")  # room for any lead
    count = max(1, min(len(leads), CHART_WIDTH, width - margin - 2))
    drawn = [leads[column * len(leads) // count - 1]
             for column in range(1, count + 1)]
    top, bottom = max(chain([0], leads)), min(chain([0], leads))
    per_row = max(1, (top - bottom) / CHART_HEIGHT)
    heights = [round(lead / per_row) for lead in drawn]
    highest, lowest = max(0, *heights), min(0, *heights)
    labels = {highest: f"{top:+,}", lowest: f"{bottom:+,}", 0: "0"}
    lines = [f"Your lead over {counted(len(rounds), 'round')}:"]
    for row in range(highest, lowest - 1, -1):
        bars = "".join("#" if min(height, 0) <= row <= max(height, 0) else " "
                       for height in heights) if row else "-" * count
        lines.append(f"{labels.get(row, ''):>{margin}} |{bars}".rstrip())
    return "\n".join(lines)


def _records(rounds: Sequence[Round], opponents: Sequence[str]) -> str:
    results = Counter(zip(opponents, (round_.winner for round_ in rounds)))
    names = {opponent: one_line(opponent) or UNNAMED
             for opponent, _ in results}
    # A long name moves its own numbers along, and no others.
    room = min(max(map(width_of, [*names.values(), "Opponent"])), 18)
    lines = [f"{'Opponent':<{room}}  Wins Losses  Draws"]
    for opponent, name in names.items():
        wins, losses, draws = (results[opponent, winner]
                               for winner in (1, 2, None))
        lines.append(f"{name}{' ' * (room - width_of(name))} {wins:>5} "
                     f"{losses:>6} {draws:>6}")
    return "\n".join(lines)
