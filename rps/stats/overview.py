"""All that a record of rounds shows, as text."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, chain

from rps.rules import CLASSIC, Round, Rulebook
from rps.stats.binomial import describe_luck
from rps.stats.habits import FEWEST_ROUNDS, describe_habits
from rps.summary import Summary, summarize
from rps.support.text import USUAL_COLUMNS, counted, one_line, width_of

CHART_HEIGHT, CHART_WIDTH = 8, 60  # the most, in rows of bars and columns
UNNAMED = "(not named)"


def describe_game(rounds: list[Round], opponents: Sequence[str] = (),
                  rulebook: Rulebook = CLASSIC,
                  width: int = USUAL_COLUMNS) -> str:
    """Give player 1's summary, lead, habits and luck, in `width` columns.

    `opponents` names who played each round, if that is known. Sentences are
    left whole, for show() to fit to the screen.
    """
    if not rounds:
        return "No rounds have been played yet."
    summary = summarize(rounds, seat=1)
    parts = [str(summary), lead_chart(rounds, width),
             describe_habits(rounds, 1, rulebook, width)]
    if len(rounds) < FEWEST_ROUNDS:  # too few for habits
        parts[-1] = describe_luck(summary.wins, summary.losses)
    if any(opponents):
        parts.append(describe_records(rounds, opponents))
    return "\n\n".join(parts)


def running_lead(rounds: Sequence[Round]) -> list[int]:
    """Return player 1's wins less losses, after each round."""
    step = {1: 1, 2: -1, None: 0}
    return list(accumulate(step[round_.winner] for round_ in rounds))


def sampled(leads: Sequence[int], count: int) -> list[int]:
    """Return `count` evenly spaced leads, ending with the last."""
    return [leads[(place * len(leads) - 1) // count]
            for place in range(1, count + 1)]


def lead_chart(rounds: Sequence[Round], width: int) -> str:
    """Draw player 1's lead over time, as bars above or below a level line."""
    leads = running_lead(rounds)
    margin = len(f"{len(rounds):+,}")  # room for any lead
    count = max(1, min(len(leads), CHART_WIDTH, width - margin - 2))
    top, bottom = max(chain([0], leads)), min(chain([0], leads))
    per_row = max(1, (top - bottom) / CHART_HEIGHT)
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
    """Return player 1's totals against each opponent, in order of meeting."""
    against = defaultdict(list)
    for opponent, round_ in zip(opponents, rounds):
        against[opponent].append(round_)
    return {opponent: summarize(theirs, seat=1)
            for opponent, theirs in against.items()}


def describe_records(rounds: Sequence[Round], opponents: Sequence[str]) -> str:
    """Set out those totals as a table."""
    rows = [(one_line(opponent) or UNNAMED, summary)
            for opponent, summary in records(rounds, opponents).items()]
    # A long name moves its own numbers along, and no others.
    room = min(max([len("Opponent"), *(width_of(name) for name, _ in rows)]),
               18)
    lines = [f"{'Opponent':<{room}}  Wins Losses  Draws"]
    for name, (wins, losses, draws, _) in rows:
        lines.append(f"{name}{' ' * (room - width_of(name))} {wins:>5} "
                     f"{losses:>6} {draws:>6}")
    return "\n".join(lines)
