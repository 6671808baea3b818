"""What is predictable in a record of rounds, in plain words."""

from collections.abc import Sequence

from rps.console.text import counted
from rps.habits.evidence import Finding, find_habits
from rps.rules import MOVES, Round

FEWEST_ROUNDS = 10
BAR_WIDTH = 40


def describe_habits(rounds: Sequence[Round], seat: int) -> str:
    """Show the move mix and strongest habits of the player in `seat`."""
    if len(rounds) < FEWEST_ROUNDS:
        return (f"Too few rounds to tell: {len(rounds)} played, and it takes "
                f"at least {FEWEST_ROUNDS}.")
    mine = [round_.move1 if seat == 1 else round_.move2 for round_ in rounds]
    theirs = [round_.move2 if seat == 1 else round_.move1 for round_ in rounds]
    lines = [f"Your moves in {counted(len(rounds), 'round')}:"]
    for move in MOVES:
        share = mine.count(move) / len(mine)
        bar = "#" * round(share * BAR_WIDTH)
        lines.append(f"  {move:<9}{share:>4.0%} {bar}".rstrip())
    findings = find_habits(mine, theirs)
    lines += [_explain(number, finding)
              for number, finding in enumerate(findings, start=1)]
    if not findings:
        lines.append("No habit found: none of the usual ones stands out.")
    return "\n".join(lines)


def _explain(number: int, finding: Finding) -> str:
    habit, kept, chances = finding
    return (f"{number}. {habit.claim}:\n"
            f"   {kept} of {chances} times, where chance is "
            f"{habit.in_three} in 3.\n"
            f"   An opponent would {habit.reply}.")
