"""The ladder, and the person's records."""

from textwrap import wrap

from rich.bar import Bar
from rich.table import Column, Table
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget
from textual.widgets import OptionList, Static

from rps.arcade import drawing
from rps.arcade.controller import Session
from rps.arcade.drawing import BAD, FAINT, GOLD, GOOD, THEIRS, fitted, line
from rps.puzzle.record import describe_puzzles
from rps.rules import Round
from rps.stats.habits import FEWEST_ROUNDS
from rps.stats.overview import UNNAMED, records
from rps.summary import Summary, summarize
from rps.support.text import counted, one_line

RECENT = 100  # the most rounds that a trend sets against those before
# In columns: of the ladder, its frame, and where each opponent's rule goes.
WIDEST, BORDERS, RULE_COLUMN, NARROWEST_RULE = 100, 5, 39, 20


class Ladder(OptionList, can_focus=False):
    """Lists the opponents, each with its key and what has been earned."""

    BORDER_TITLE = "Press a number, or ↑ ↓ and Enter"

    def follow(self, session: Session) -> None:
        history, campaign = session.history, session.campaign
        highlighted = self.highlighted
        against = records(history.rounds, history.opponents)
        rows: list[Content | None] = []
        room = min(self.app.size.width, WIDEST) - BORDERS - RULE_COLUMN
        for number, opponent in enumerate(campaign.opponents, start=1):
            name, rule = opponent.name, campaign.describe(opponent)
            prize = (history.progress.earned(name)
                     or history.progress.facts.get(name))  # a puzzle's score
            paused = len(history.progress.series(f"{name} round"))
            shown = campaign.shown_name(name)
            if (puzzle := opponent.puzzle) and puzzle.is_hard:  # to fit
                shown = f"hard {puzzle.number}"
            row = line(
                (f" {number % 10 if number <= 10 else ' '} ", "reverse"), " ",
                fitted((shown, f"bold {THEIRS}"), 12),
                fitted((f"★ {one_line(prize)}", GOLD) if prize
                       else f"paused after round {paused}" if paused
                       else _form(against.get(name)), 23))
            style = FAINT if campaign.is_secret(name) else ""
            if room >= NARROWEST_RULE:
                row += line((f"\n{' ' * RULE_COLUMN}".join(wrap(rule, room)),
                             style))
            elif not style:  # it goes underneath
                row += line(*(f"\n    {part}" for part in wrap(
                    rule, max(NARROWEST_RULE, room + RULE_COLUMN - 2))))
            rows.append(row)
        rows.insert(len(campaign.ladder), None)  # a line, under the campaign
        self.clear_options().add_options(rows)
        self.highlighted = highlighted


def _form(record: Summary | None) -> Content:
    if record is None:
        return line(("not played", FAINT))
    outcome = drawing.standing(record)
    return line((drawing.MARKS[outcome], drawing.COLOURS[outcome]),
                f" {record.wins}–{record.losses}")


class Records(VerticalScroll, can_focus=False):
    """Shows all that the person has played: by opponent, and over time."""

    BORDER_TITLE = "Your records, in rounds"

    def compose(self) -> ComposeResult:
        yield Static(id="totals")
        yield Static(id="trend")
        yield LongChart()
        yield Static(id="puzzles")

    def follow(self, session: Session) -> None:
        rounds = session.history.rounds[:]  # a match may be adding to them
        against = records(rounds, session.history.opponents)
        table = Table.grid(
            Column(no_wrap=True, max_width=16),
            *(Column(justify="right", no_wrap=True) for _ in range(4)),
            Column(ratio=1), padding=(0, 1), expand=True)
        table.add_row("Opponent", "Won", "Lost", "Drew", "Rate", style="bold")
        for name, record in [*against.items(), ("All", summarize(rounds, 1))]:
            shown = one_line(session.campaign.shown_name(name)) or UNNAMED
            table.add_row(Text(shown),
                          *(f"{count:,}" for count in record[:3]),
                          f"{record.win_percent:.1f}%",
                          Bar(100, 0, record.win_percent, color="green"))
        self.query_one("#totals", Static).update(
            table if rounds
            else "No rounds yet. Your records will appear here.")
        self.query_one("#trend", Static).update(_trend(rounds))
        self.query_one(LongChart).rounds = rounds
        puzzles = self.query_one("#puzzles", Static)
        puzzles.update(line(words := describe_puzzles(
            session.history.progress)))
        puzzles.display = bool(words)


class LongChart(Widget):
    """The lead over every round played."""

    rounds: reactive[list[Round]] = reactive(list)

    def render(self) -> Content:
        if not self.rounds:
            return line()
        return drawing.long_chart(self.rounds, *self.size)


def _trend(rounds: list[Round]) -> Content:
    """Set the latest rounds' win rate against as many before them."""
    if not rounds:
        return line()
    trend = line(f"shows after {2 * FEWEST_ROUNDS} rounds")
    if (span := min(RECENT, len(rounds) // 2)) >= FEWEST_ROUNDS:
        before = summarize(rounds[-2 * span:-span], seat=1).win_percent
        now = summarize(rounds[-span:], seat=1).win_percent
        arrow = (("▲ ", GOOD) if now > before else ("▼ ", BAD) if now < before
                 else "= ")
        trend = line(arrow, f"won {now:.0f}% of your last {span} rounds, and "
                     f"{before:.0f}% of the {span} before")
    wins, losses, _, best_streak = summarize(rounds, seat=1)
    return line(("Trend ", "bold"), trend, ("\nBest streak ", "bold"),
                counted(best_streak, "win"), ("\nLead ", "bold"),
                f"{wins - losses:+,}" if wins != losses else "level",
                f" over {counted(len(rounds), 'round')}:")
