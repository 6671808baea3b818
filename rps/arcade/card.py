"""The card on which a match ends."""

from collections.abc import Sequence
from textwrap import wrap

from textual.content import Content

from rps.arcade.board import score
from rps.arcade.drawing import (
    COLOURS,
    MARKS,
    Part,
    centred,
    fitted,
    line,
    mark,
    stack,
    standing,
)
from rps.arcade.match import ROUNDS
from rps.arcade.session import Session
from rps.rules import MOVES, Round
from rps.stats.habits import FEWEST_ROUNDS, habits_in_brief
from rps.stats.luck import describe_luck
from rps.summary import Summary

HEADLINES = {"win": "YOU WIN THE MATCH", "loss": "YOU LOSE THE MATCH",
             "draw": "THE MATCH IS A TIE"}
LABEL = 8  # columns for a heading


def card(session: Session, width: int, is_compact: bool) -> Content:
    """Sum up a match that is over."""
    match = session.match
    summary, rounds = match.summary, match.rounds
    outcome = standing(summary)
    headline = (
        ("  MATCH ENDED EARLY  ", "bold reverse") if len(rounds) < ROUNDS else
        (f"  {MARKS[outcome]} {HEADLINES[outcome]} {MARKS[outcome]}  ",
         f"bold reverse {COLOURS[outcome]}"))
    gap = [] if is_compact else [""]
    lines: list[Part] = [centred(headline, width),
                         score(match, width, 1 if is_compact else 3)]
    if rounds and not is_compact:
        lines.append(centred(Content(" ").join(
            line(mark(round_)) for round_ in rounds), width))
    lines += gap
    sections: dict[str, Sequence[str]] = {}
    if match.failure:
        sections["Cause"] = match.failure
    if rounds:
        sections["Summary"] = [_totals(summary)]
        sections["Luck?"] = [describe_luck(summary.wins, summary.losses)]
        sections["Habits"] = _habits(rounds)
    if following := session.next_opponent:
        sections["Next"] = [f"{following.name} {following.description}."]
    for heading, sentences in sections.items():
        lines += [*_section(heading, sentences, width, is_compact), *gap]
    return stack(lines).rstrip()


def _section(heading: str, sentences: Sequence[str], width: int,
             is_compact: bool) -> list[Content]:
    if is_compact:
        return [line((heading, "bold"), " ", " ".join(sentences))]
    rows = [row for sentence in sentences
            for row in wrap(sentence, max(1, width - LABEL - 1))]
    return [line(fitted(("" if place else heading, "bold"), LABEL + 1), row)
            for place, row in enumerate(rows)]


def _totals(summary: Summary) -> str:
    wins, losses, draws, best_streak = summary
    return (f"Won {wins:,}, lost {losses:,}, drew {draws:,}. Win rate "
            f"{summary.win_percent:.1f}%. Best streak {best_streak:,}.")


def _habits(rounds: list[Round]) -> list[str]:
    moves = [round_.move1 for round_ in rounds]
    mix = ", ".join(f"{move} {moves.count(move)}" for move in MOVES)
    found = (habits_in_brief(rounds) if len(rounds) >= FEWEST_ROUNDS
             else ["Too few rounds to tell more."])
    return [f"You played {mix}.", *found]
