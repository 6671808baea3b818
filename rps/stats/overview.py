"""The text that `rps stats` shows for a list of rounds."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, chain

from rps.rules import CLASSIC, Round, Rulebook
from rps.stats.binomial import describe_luck
from rps.stats.habits import MIN_HABIT_ROUNDS, describe_habits
from rps.summary import Summary, summarize
from rps.support.text import DEFAULT_COLUMNS, counted, one_line, width_of

MAX_CHART_ROWS, MAX_CHART_COLUMNS = 8, 60
UNNAMED = "(not named)"


def describe_game(rounds: list[Round], opponents: Sequence[str] = (),
                  rulebook: Rulebook = CLASSIC,
                  width: int = DEFAULT_COLUMNS) -> str:
    """Return player 1's summary, chart and habits, as text.

    `opponents` has the opponent's name for each round, if known.

    The charts fit in `width` columns. Sentences may be longer, because show()
    wraps them when they are printed.
    """
    if not rounds:
        return "No rounds have been played yet."
    summary = summarize(rounds, seat=1)
    parts = [str(summary), lead_chart(rounds, width),
             describe_habits(rounds, 1, rulebook, width)]
    if len(rounds) < MIN_HABIT_ROUNDS:
        parts[-1] = describe_luck(summary.wins, summary.losses)
    if any(opponents):
        parts.append(describe_records(rounds, opponents))
    return "\n\n".join(parts)


def running_lead(rounds: Sequence[Round]) -> list[int]:
    """List player 1's lead (wins minus losses so far) after each round."""
    step = {1: 1, 2: -1, None: 0}
    return list(accumulate(step[round_.winner] for round_ in rounds))


def sampled(leads: Sequence[int], count: int) -> list[int]:
    """Pick `count` evenly spaced items of `leads`, including the last."""
    return [leads[(place * len(leads) - 1) // count]
            for place in range(1, count + 1)]


def lead_chart(rounds: Sequence[Round], width: int) -> str:
    """Draw a bar chart of player 1's lead over time."""
    leads = running_lead(rounds)
    margin = len(f"{len(rounds):+,}")  # the width of the largest possible lead
    count = max(1, min(len(leads), MAX_CHART_COLUMNS, width - margin - 2))
    top, bottom = max(chain([0], leads)), min(chain([0], leads))
    per_row = max(1, (top - bottom) / MAX_CHART_ROWS)
    heights = [round(lead / per_row) for lead in sampled(leads, count)]
    highest, lowest = max(0, *heights), min(0, *heights)
    labels = {highest: f"{top:+,}", lowest: f"{bottom:+,}", 0: "0"}
    lines = [f"Your lead over {counted(len(rounds), 'round')}:"]
    for row in range(highest, lowest - 1, -1):
        bars = "".join("#" if min(height, 0) <= row <= max(height, 0) else " "
                       for height in heights) if row else "-" * count
        lines.append(f"{labels.get(row, ''):>{margin}} |{bars}".rstrip())
    return "\n".join(lines)


def records(rounds: Sequence[Round],
            opponents: Sequence[str]) -> dict[str, Summary]:
    """Return player 1's totals against each opponent."""
    against = defaultdict(list)
    for opponent, round_ in zip(opponents, rounds):
        against[opponent].append(round_)
    return {opponent: summarize(theirs, seat=1)
            for opponent, theirs in against.items()}


def describe_records(rounds: Sequence[Round], opponents: Sequence[str]) -> str:
    """Return a table of player 1's totals against each opponent."""
    rows = [(one_line(opponent) or UNNAMED, summary)
            for opponent, summary in records(rounds, opponents).items()]
    # Limit the name column's width, so that one long name does not widen every
    # row.
    room = min(max([len("Opponent"), *(width_of(name) for name, _ in rows)]),
               18)
    lines = [f"{'Opponent':<{room}}  Wins Losses  Draws"]
    for name, (wins, losses, draws, _) in rows:
        lines.append(f"{name}{' ' * (room - width_of(name))} {wins:>5} "
                     f"{losses:>6} {draws:>6}")
    return "\n".join(lines)
