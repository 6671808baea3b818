"""The match in play: the score, the hands, and who won."""

from itertools import groupby

from textual.content import Content

from rps.arcade.drawing import (
    COLOURS,
    FAINT,
    MARKS,
    THEIRS,
    YOURS,
    centred,
    fitted,
    line,
    stack,
)
from rps.arcade.hands import LARGE, SMALL, hand
from rps.arcade.match import Match
from rps.console.commentary import reason
from rps.rules import CLASSIC, Round
from rps.summary import result
from rps.support.text import YOU, counted

VERDICTS = {"win": "YOU WIN", "loss": "YOU LOSE", "draw": "DRAW"}
PLURALS = {"win": "wins", "loss": "losses"}
NUMERALS = ("┏━┓ ╺┓  ╺━┓ ╺━┓ ╻ ╻ ┏━╸ ┏━╸ ╺━┓ ┏━┓ ┏━┓",
            "┃ ┃  ┃  ┏━┛  ━┫ ┗━┫ ┗━┓ ┣━┓   ┃ ┣━┫ ┗━┫",
            "┗━┛ ╺┻╸ ┗━╸ ╺━┛   ╹ ╺━┛ ┗━┛   ╹ ┗━┛ ╺━┛")


def score(match: Match, width: int, height: int) -> Content:
    """Give each side's wins: in large numerals, if there is room."""
    wins, losses, *_ = match.summary
    half, name = (width - 3) // 2, match.opponent.name

    def row(left: str, middle: str, right: str) -> Content:
        return line((left.rjust(half), f"bold {YOURS}"), (middle, FAINT),
                    fitted((right, f"bold {THEIRS}"), half))

    if height < len(NUMERALS):
        return row(f"{YOU} {wins}", " : ", f"{losses} {name}")
    top1, middle1, foot1 = _in_numerals(wins)
    top2, middle2, foot2 = _in_numerals(losses)
    return stack([row(top1, "   ", top2),
                  row(f"{YOU}  {middle1}", " : ", f"{middle2}  {name}"),
                  row(foot1, "   ", foot2)])


def _in_numerals(number: int) -> list[str]:
    starts = [4 * int(digit) for digit in str(number)]
    return ["".join(strip[start:start + 3] for start in starts)
            for strip in NUMERALS]


def stage(match: Match, setback: int, width: int, height: int) -> Content:
    """Draw both hands, `setback` columns from their places, and the result."""
    reveals = match.reveals[:]  # the match's thread may be adding to them
    yours = theirs = ""
    if len(match.thrown) > len(reveals) and not match.failure:
        yours = match.thrown[len(reveals)]
        words = line((f"Waiting for {match.opponent.name}…", "italic"))
    elif reveals:
        yours, theirs, _ = reveals[-1].round_
        words = _verdict(reveals[-1].round_)
    elif match.failure:
        words = line(f"{match.opponent.name} could not play")
    else:
        words = line(("Your move: press r, p or s", "bold"))
    sheet = LARGE if width >= 46 and height >= 8 else SMALL
    left = _side(yours, YOURS, sheet, setback, width // 2, facing=1)
    right = _side(theirs, THEIRS, sheet, setback, width // 2, facing=-1)
    rows = [one + two for one, two in zip(left, right)][:max(0, height - 1)]
    margin = [""] * ((height - len(rows) - 1) // 2)
    return stack([*margin, *rows, centred(words, width)])


def _side(move: str, colour: str, sheet: str, setback: int, width: int,
          facing: int) -> list[Content]:
    """Draw one hand over its name. With no move yet, it is a faint fist.

    A `facing` of -1 mirrors it all, so the name is written backwards first.
    """
    rows = hand(move or "rock", sheet)
    rows = [*rows, (move or "?")[::facing].center(len(rows[0]))]
    reach = " " * (2 + setback)
    return [line(((row + reach).rjust(width)[-width:][::facing],
                  colour if move else FAINT)) for row in rows]


def _verdict(round_: Round) -> Content:
    outcome = result(round_, 1)
    return line((f" {MARKS[outcome]} {VERDICTS[outcome]} ",
                 f"bold reverse {COLOURS[outcome]}"),
                f" {reason(round_, CLASSIC)}")


def form(match: Match) -> Content:
    """Give the lead, and how many rounds running have gone one way."""
    wins, losses, *_ = match.summary
    lead = f"Lead {wins - losses:+}" if wins != losses else "Level"
    last, run = next(groupby(result(round_, 1) for round_
                             in reversed(match.rounds)), ("draw", []))
    streak = (("No streak", FAINT) if last == "draw" else (
        f"Streak: {counted(len(list(run)), last, PLURALS[last])}",
        COLOURS[last]))
    return line((lead, "bold"), " · ", streak)
