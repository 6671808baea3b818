"""Describing in words how a player is predictable."""

from collections.abc import Sequence

from rps.rules import CLASSIC, Round, Rulebook
from rps.stats.binomial import could_be_luck, describe_luck
from rps.stats.evidence import Finding, find_habits, likeliest_habit
from rps.summary import OTHER_SEAT
from rps.support.text import DEFAULT_COLUMNS, counted

MIN_HABIT_ROUNDS = 10
MAX_BAR_COLUMNS, LABEL_COLUMNS = 40, 16
# Thresholds for a habit's strength, which runs from 0 (followed no more often
# than by chance) to 1 (always followed).
SLIGHT, STRONG = 0.2, 0.5
NO_HABIT = "No habit found: none of the usual ones stands out."


def describe_habits(rounds: Sequence[Round], seat: int,
                    rulebook: Rulebook = CLASSIC,
                    width: int = DEFAULT_COLUMNS) -> str:
    """Describe how often a player uses each move, and any habits.

    `seat` is 1 or 2, for player 1 or 2. The bar chart fits in `width` columns.
    """
    if len(rounds) < MIN_HABIT_ROUNDS and rulebook.has_rules_of(CLASSIC):
        return (f"Too few rounds to tell: {len(rounds)} played, and it takes "
                f"at least {MIN_HABIT_ROUNDS}.")
    mine = [round_.move1 if seat == 1 else round_.move2 for round_ in rounds]
    theirs = [round_.move2 if seat == 1 else round_.move1 for round_ in rounds]
    winners = [round_.winner for round_ in rounds]
    wins, losses = winners.count(seat), winners.count(OTHER_SEAT[seat])
    lines = _mix(mine, rulebook.moves, width) if rounds else []
    if rulebook.has_rules_of(CLASSIC):
        is_beaten = losses > wins and not could_be_luck(wins, losses)
        lines += _habits(mine, theirs, is_beaten)
    else:
        lines.append("The search for habits knows only the classic game, so "
                     "it does not apply to this game.")
    return "\n".join([*lines, describe_luck(wins, losses)])


def habits_in_brief(rounds: Sequence[Round]) -> list[str]:
    """Return one sentence for each of player 1's habits."""
    findings = find_habits([round_.move1 for round_ in rounds],
                           [round_.move2 for round_ in rounds])
    return [f"{_claim(finding)}: {finding.kept} of {finding.chances} times."
            for finding in findings] or [NO_HABIT]


def _mix(mine: list[str], moves: Sequence[str], width: int) -> list[str]:
    lines = [f"Your moves in {counted(len(mine), 'round')}:"]
    room = max(9, *(len(move) + 1 for move in moves))
    for move in moves:
        share = mine.count(move) / len(mine)
        bar = "#" * round(share * min(MAX_BAR_COLUMNS, width - LABEL_COLUMNS))
        lines.append(f"  {move:<{room}}{share:>4.0%} {bar}".rstrip())
    return lines


def _habits(mine: list[str], theirs: list[str], is_beaten: bool) -> list[str]:
    if findings := find_habits(mine, theirs):
        return [f"{number}. {_claim(finding)}:\n{_evidence(finding)}"
                for number, finding in enumerate(findings, start=1)]
    lines = [NO_HABIT]
    if is_beaten:
        lines.append("Yet you are clearly being beaten, so your opponent may "
                     "be adding up small clues, or following habits that "
                     "change.")
        if lead := likeliest_habit(mine, theirs):
            claim = lead.habit.modest_claim or lead.habit.claim
            lines += ["The likeliest clue, though it may be chance:",
                      f"   {claim}:", _evidence(lead)]
        lines.append("To be unreadable, let a die choose your moves.")
    return lines


def _claim(finding: Finding) -> str:
    """Describe a habit, in milder words if the habit is weak."""
    habit, kept, chances = finding
    seen, by_chance = kept / chances, habit.move_count / 3
    strength = (seen - by_chance) / (1 - by_chance)
    if strength >= STRONG:
        return habit.claim
    degree = "a slight lean" if strength < SLIGHT else "a tendency"
    return f"{habit.modest_claim or habit.claim} ({degree})"


def _evidence(finding: Finding) -> str:
    return (f"   {how_often(finding)}.\n"
            f"   To beat that, an opponent would {finding.habit.reply}.")


def how_often(finding: Finding) -> str:
    """Say how often a habit was followed, compared with random play."""
    habit, kept, chances = finding
    return (f"{kept:,} of {chances:,} times, where luck would give about "
            f"{chances * habit.move_count / 3:,.0f}")
