"""How the person has fared: on the ladder, and in the record book."""

from collections.abc import Sequence

from textual.content import Content

from rps.arcade.drawing import (
    BAD,
    COLOURS,
    FAINT,
    GOOD,
    MARKS,
    THEIRS,
    bar,
    clickable,
    fitted,
    line,
    long_chart,
    spread,
    stack,
    standing,
)
from rps.arcade.memory import Memory
from rps.arcade.session import Session
from rps.rules import Round
from rps.stats.habits import FEWEST_ROUNDS
from rps.stats.overview import UNNAMED, records
from rps.summary import Summary, summarize
from rps.support.text import counted, one_line

RECENT = 100  # the most rounds that a trend sets against those before
LONGEST_NAME, WIDE = 16, 60  # columns
CHART_AND_TABLE, LEAST_CHART = 13, 5  # rows


def ladder(session: Session, width: int, is_compact: bool) -> Content:
    """List the opponents, hardest first, each with its key."""
    against = records(session.memory.rounds, session.memory.opponents)
    lines = []
    for number, opponent in enumerate(session.opponents, start=1):
        is_current = opponent is session.match.opponent
        row = line("▸" if is_current else " ", (f" {number} ", "reverse"), " ",
                   fitted((opponent.name, f"bold {THEIRS}"), 10), " ",
                   "" if is_compact else opponent.description)
        lines.append(clickable(
            spread(row, _form(against.get(opponent.name)), width),
            str(number)))
    rail = "\n" if is_compact else "\n\n"
    return Content(rail).join(reversed(lines))


def _form(record: Summary | None) -> Content:
    if record is None:
        return line((" not played", FAINT))
    outcome = standing(record)
    return line(f" {record.wins:,}–{record.losses:,} ",
                (MARKS[outcome], COLOURS[outcome]))


def record_book(memory: Memory, width: int, is_compact: bool) -> Content:
    """Show all that the person has played: by opponent, and over time."""
    rounds = memory.rounds[:]  # the match's thread may be adding to them
    if not rounds:
        return line("No rounds yet. Your records will appear here.")
    total = summarize(rounds, seat=1)
    lead = total.wins - total.losses
    against = records(rounds, memory.opponents)
    spare = 0 if is_compact else CHART_AND_TABLE - len(against)
    chart = long_chart(rounds, width, max(LEAST_CHART, spare))
    gap = [] if is_compact else [""]
    return stack([
        _row("Opponent", ("Won", "Lost", "Drew", "Rate"), width
             ).stylize("bold"),
        *(_record(one_line(name) or UNNAMED, record, width)
          for name, record in against.items()),
        _record("All", total, width).stylize("bold"),
        *gap,
        line(("Trend ", "bold"), _trend(rounds)),
        line(("Best streak ", "bold"), counted(total.best_streak, "win"),
             "\n" if is_compact else "    ", ("Lead ", "bold"),
             f"{lead:+,}" if lead else "level",
             f" over {counted(len(rounds), 'round')}:"), chart])


def _record(name: str, record: Summary, width: int) -> Content:
    row = _row(name, [*(f"{count:,}" for count in record[:3]),
                      f"{record.win_percent:.1f}%"], width)
    room = width - row.cell_length - 2
    if room <= 0:
        return row
    return line(row, "  ", bar(record.win_percent / 100, room, GOOD))


def _row(name: str, cells: Sequence[str], width: int) -> Content:
    figures = "".join(f" {cell:>{6 if width < WIDE else 8}}" for cell in cells)
    return fitted(name, min(LONGEST_NAME, width - len(figures))) + figures


def _trend(rounds: list[Round]) -> Content:
    """Set the latest rounds' win rate against as many before them."""
    span = min(RECENT, len(rounds) // 2)
    if span < FEWEST_ROUNDS:
        return line(f"shows after {2 * FEWEST_ROUNDS} rounds")
    before = summarize(rounds[-2 * span:-span], seat=1).win_percent
    now = summarize(rounds[-span:], seat=1).win_percent
    arrow = (("▲ ", GOOD) if now > before else ("▼ ", BAD) if now < before
             else "= ")
    return line(arrow, f"won {now:.0f}% of your last {span} rounds, and "
                f"{before:.0f}% of the {span} before")
