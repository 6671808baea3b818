"""Helpers for drawing text and charts on every page.

They build Textual Content objects, so text is never interpreted as markup.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter

from textual.content import Content
from textual.style import Style

from rps.campaign.match_state import MatchState
from rps.rules import Round
from rps.stats.overview import running_lead, sampled
from rps.summary import Summary, result

# ANSI colours come from the terminal's palette, so they suit its background.
YOURS, THEIRS = "ansi_cyan", "ansi_magenta"
GOOD, BAD, GOLD, FAINT = "ansi_green", "ansi_red", "ansi_yellow", "dim"
COLOURS = {"win": GOOD, "loss": BAD, "draw": ""}
# Each result has a symbol, for users who cannot tell the colours apart.
MARKS = {"win": "▲", "loss": "▼", "draw": "="}
# In a terminal narrower than this, the title and the key bar are shortened.
MIN_WIDE_COLUMNS = 60
# BLOCKS_BY_HEIGHT[n] fills the bottom n eighths of a character cell.
BLOCKS_BY_HEIGHT = " ▁▂▃▄▅▆▇█"

# A piece of a line. The tuple form is (text, style).
Part = Content | str | tuple[str, str]


def line(*parts: Part) -> Content:
    return Content.assemble(*parts)


def stack(lines: Iterable[Part]) -> Content:
    return Content("\n").join(map(line, lines))


def fitted(part: Part, width: int) -> Content:
    """Pad or truncate `part` to exactly `width` columns."""
    return line(part).truncate(max(1, width), ellipsis=True, pad=True)


def centred(part: Part, width: int) -> Content:
    content = line(part)
    return fitted(content.pad_left(max(0, width - content.cell_length) // 2),
                  width)


def spread(left: Part, right: Part, width: int) -> Content:
    """Left-align `left` and right-align `right` on one line.

    If there is not room for both, `left` is truncated.
    """
    return fitted(left, width - line(right).cell_length) + line(right)


def clickable(content: Content, key: str) -> Content:
    """Make a click on `content` act like a press of `key`."""
    return content.stylize(Style.from_meta({"key": key}))


def bar(share: float, width: int, style: str) -> Content:
    filled = round(share * width)
    return line(("▆" * filled, style), ("▁" * (width - filled), FAINT))


def overall_result(summary: Summary) -> str:
    """Return "win", "loss" or "draw", by comparing total wins and losses."""
    if summary.wins == summary.losses:
        return "draw"
    return "win" if summary.wins > summary.losses else "loss"


def mark(round_: Round) -> Part:
    outcome = result(round_, 1)
    return MARKS[outcome], COLOURS[outcome]


def match_chart(rounds: Sequence[Round], length: int, width: int,
                height: int) -> Content:
    """Draw a bar chart of player 1's lead in a match of `length` rounds.

    The axis has a symbol for each round's result.
    """
    step = max(1, width // length)
    thickness = max(1, step - 1)
    marks = [*map(mark, rounds), *[("·", FAINT)] * (length - len(rounds))]
    axis = line(*(fitted(centred(each, thickness), step) for each in marks))
    columns = [column for lead in running_lead(rounds)
               for column in [lead] * thickness + [0] * (step - thickness)]
    margin = (width - step * length + step - thickness) // 2
    return stack(row.pad_left(max(0, margin))
                 for row in _chart(columns, axis, height))


def long_chart(rounds: Sequence[Round], width: int, height: int) -> Content:
    """Draw a bar chart of player 1's lead, sampled to fit `width` columns."""
    return stack(_chart(sampled(running_lead(rounds), width),
                        line(("─" * width, FAINT)), height))


def _chart(leads: Sequence[int], axis: Content, height: int) -> list[Content]:
    """Return the lines of a bar chart, with a column for each of `leads`.

    A lead is player 1's wins minus losses. Its bar is above the axis if it is
    positive, and below the axis if it is negative.
    """
    rows = height - 1
    if rows < 2:
        return [axis]
    top, bottom = max([1, *leads]), -min([-1, *leads])
    above = min(max(round(rows * top / (top + bottom)), 1), rows - 1)
    below = rows - above
    scale = 8 * min(1, above / top, below / bottom)
    eighths = [round(lead * scale) for lead in leads]
    return [*(_row(_cell_above_axis(each - 8 * row) for each in eighths)
              for row in reversed(range(above))),
            axis,
            *(_row(_cell_below_axis(-each - 8 * row) for each in eighths)
              for row in range(below))]


def _row(cells: Iterable[tuple[str, str]]) -> Content:
    """Join (text, style) cells into a line.

    Neighbouring cells of the same style share one span, which is quicker to
    draw.
    """
    return line(*(("".join(text for text, _ in run), style)
                  for style, run in groupby(cells, key=itemgetter(1))))


def _cell_above_axis(eighths: int) -> tuple[str, str]:
    """Return one cell of a rising bar. `eighths` is how full the cell is."""
    return BLOCKS_BY_HEIGHT[min(max(eighths, 0), 8)], GOOD


def _cell_below_axis(eighths: int) -> tuple[str, str]:
    """Return one cell of a falling bar. `eighths` is how full the cell is."""
    if 0 < eighths < 8:
        # This cell must fill from the top, but the block characters fill from
        # the bottom. Pick the block that covers the empty part of the cell,
        # and swap its foreground and background colours.
        return BLOCKS_BY_HEIGHT[8 - eighths], f"reverse {BAD}"
    return "█" if eighths > 0 else " ", BAD


def result_banner(match: MatchState, outcome: str,
                  words: dict[str, str]) -> Part:
    """Return a coloured banner that announces `outcome`.

    `words` gives the text for each outcome: "win", "loss" or "draw". When two
    people play, the banner names the winner instead, as in "Ann WINS".
    """
    if match.opponent.is_a_person and outcome != "draw":
        colour = YOURS if outcome == "win" else THEIRS
        winner = match.names[0] if outcome == "win" else match.names[1]
        return f" {winner} WINS ", f"bold reverse {colour}"
    return (f" {MARKS[outcome]} {words[outcome]} ",
            f"bold reverse {COLOURS[outcome]}")
