"""What every page is drawn with. Content never reads text as markup."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter

from textual.content import Content
from textual.style import Style

from rps.campaign.match_state import MatchState
from rps.rules import Round
from rps.stats.overview import running_lead, sampled
from rps.summary import Summary, result

# The terminal's own colours, which suit its background, light or dark.
YOURS, THEIRS = "ansi_cyan", "ansi_magenta"
GOOD, BAD, GOLD, FAINT = "ansi_green", "ansi_red", "ansi_yellow", "dim"
COLOURS = {"win": GOOD, "loss": BAD, "draw": ""}
MARKS = {"win": "▲", "loss": "▼", "draw": "="}  # never colour alone
WIDE = 60  # columns, from which a bar has room for its long form
RISING = " ▁▂▃▄▅▆▇█"  # by eighths

Part = Content | str | tuple[str, str]  # the last is text and its style


def line(*parts: Part) -> Content:
    return Content.assemble(*parts)


def stack(lines: Iterable[Part]) -> Content:
    return Content("\n").join(map(line, lines))


def fitted(part: Part, width: int) -> Content:
    """Pad or cut to exactly `width` columns."""
    return line(part).truncate(max(1, width), ellipsis=True, pad=True)


def centred(part: Part, width: int) -> Content:
    content = line(part)
    return fitted(content.pad_left(max(0, width - content.cell_length) // 2),
                  width)


def spread(left: Part, right: Part, width: int) -> Content:
    """Put one part at each end of a line. The left gives way."""
    return fitted(left, width - line(right).cell_length) + line(right)


def clickable(content: Content, key: str) -> Content:
    """Make a click on `content` do what `key` does."""
    return content.stylize(Style.from_meta({"key": key}))


def bar(share: float, width: int, style: str) -> Content:
    filled = round(share * width)
    return line(("▆" * filled, style), ("▁" * (width - filled), FAINT))


def standing(summary: Summary) -> str:
    """Return "win", "loss" or "draw", by who has won more rounds."""
    if summary.wins == summary.losses:
        return "draw"
    return "win" if summary.wins > summary.losses else "loss"


def mark(round_: Round) -> Part:
    outcome = result(round_, 1)
    return MARKS[outcome], COLOURS[outcome]


def match_chart(rounds: Sequence[Round], length: int, width: int,
                height: int) -> Content:
    """Chart the lead in a match, along a line of each round's result."""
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
    """Chart the lead over any number of rounds."""
    return stack(_chart(sampled(running_lead(rounds), width),
                        line(("─" * width, FAINT)), height))


def _chart(leads: Sequence[int], axis: Content, height: int) -> list[Content]:
    """Draw a column for each lead, above or below the axis."""
    rows = height - 1
    if rows < 2:
        return [axis]
    top, bottom = max([1, *leads]), -min([-1, *leads])
    above = min(max(round(rows * top / (top + bottom)), 1), rows - 1)
    below = rows - above
    scale = 8 * min(1, above / top, below / bottom)
    eighths = [round(lead * scale) for lead in leads]
    return [*(_row(_rising(each - 8 * row) for each in eighths)
              for row in reversed(range(above))),
            axis,
            *(_row(_hanging(-each - 8 * row) for each in eighths)
              for row in range(below))]


def _row(cells: Iterable[tuple[str, str]]) -> Content:
    """Join cells, with one span for each run of a style: that is quicker."""
    return line(*(("".join(text for text, _ in run), style)
                  for style, run in groupby(cells, key=itemgetter(1))))


def _rising(eighths: int) -> tuple[str, str]:
    return RISING[min(max(eighths, 0), 8)], GOOD


def _hanging(eighths: int) -> tuple[str, str]:
    if 0 < eighths < 8:  # no characters hang so, but rising ones can reverse
        return RISING[8 - eighths], f"reverse {BAD}"
    return "█" if eighths > 0 else " ", BAD


def verdict(match: MatchState, outcome: str, words: dict[str, str]) -> Part:
    """Give the `words` for an outcome, or say which of two people has won."""
    if match.opponent.is_a_person and outcome != "draw":
        colour = YOURS if outcome == "win" else THEIRS
        return (f" {match.names[outcome == 'loss']} WINS ",
                f"bold reverse {colour}")
    return (f" {MARKS[outcome]} {words[outcome]} ",
            f"bold reverse {COLOURS[outcome]}")
