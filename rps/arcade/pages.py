"""The Ladder page, which lists the opponents, and the Records page."""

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
from rps.arcade.controller import Controller
from rps.arcade.drawing import BAD, FAINT, GOLD, GOOD, THEIRS, fitted, line
from rps.puzzle.record import describe_puzzles
from rps.rules import Round
from rps.stats.habits import MIN_HABIT_ROUNDS
from rps.stats.overview import UNNAMED, records
from rps.summary import Summary, summarize
from rps.support.text import counted, one_line

MAX_TREND_ROUNDS = 100  # The recent win rate covers at most this many rounds.
# The layout of the Ladder page, measured in columns.
MAX_LADDER_WIDTH = 100
BORDERS_WIDTH = 5
RULE_COLUMN = 39  # Where the description of each opponent's rule starts.
MIN_RULE_WIDTH = 20


class Ladder(OptionList, can_focus=False):
    """Lists each opponent, its number key, and the user's results so far."""

    BORDER_TITLE = "Press a number, or ↑ ↓ and Enter"

    def update_from(self, controller: Controller) -> None:
        history, campaign = controller.history, controller.campaign
        highlighted = self.highlighted
        against = records(history.rounds, history.opponents)
        rows: list[Content | None] = []
        width = min(self.app.size.width, MAX_LADDER_WIDTH)
        room = width - BORDERS_WIDTH - RULE_COLUMN
        for number, opponent in enumerate(campaign.opponents, start=1):
            name, rule = opponent.name, campaign.describe(opponent)
            # `prize` is the text shown beside a gold star: how the user beat
            # this opponent or, for a puzzle, the user's score.
            prize = (history.progress.earned(name)
                     or history.progress.facts.get(name))
            paused = len(history.progress.series(f"{name} round"))
            shown = campaign.shown_name(name)
            if (puzzle := opponent.puzzle) and puzzle.is_hard:
                # A hard puzzle's full name is too long for the column.
                shown = f"hard {puzzle.number}"
            row = line(
                (f" {number % 10 if number <= 10 else ' '} ", "reverse"), " ",
                fitted((shown, f"bold {THEIRS}"), 12),
                fitted((f"★ {one_line(prize)}", GOLD) if prize
                       else f"paused after round {paused}" if paused
                       else _wins_and_losses(against.get(name)), 23))
            style = FAINT if campaign.is_secret(name) else ""
            if room >= MIN_RULE_WIDTH:
                row += line((f"\n{' ' * RULE_COLUMN}".join(wrap(rule, room)),
                             style))
            elif not style:
                # There is no room for the rule beside the opponent's name, so
                # put it underneath. A rule that is still secret is left out.
                row += line(*(f"\n    {part}" for part in wrap(
                    rule, max(MIN_RULE_WIDTH, room + RULE_COLUMN - 2))))
            rows.append(row)
        # Add a separator after the campaign's opponents. Textual's OptionList
        # shows a row of None as a horizontal line.
        rows.insert(len(campaign.ladder), None)
        self.clear_options().add_options(rows)
        self.highlighted = highlighted


def _wins_and_losses(record: Summary | None) -> Content:
    if record is None:
        return line(("not played", FAINT))
    outcome = drawing.overall_result(record)
    return line((drawing.MARKS[outcome], drawing.COLOURS[outcome]),
                f" {record.wins}–{record.losses}")


class Records(VerticalScroll, can_focus=False):
    """Shows the user's results against each opponent, and over time."""

    BORDER_TITLE = "Your records, in rounds"

    def compose(self) -> ComposeResult:
        yield Static(id="totals")
        yield Static(id="trend")
        yield LongChart()
        yield Static(id="puzzles")

    def update_from(self, controller: Controller) -> None:
        # Copy the list, because the match thread may be appending to it.
        rounds = controller.history.rounds[:]
        against = records(rounds, controller.history.opponents)
        table = Table.grid(
            Column(no_wrap=True, max_width=16),
            *(Column(justify="right", no_wrap=True) for _ in range(4)),
            Column(ratio=1), padding=(0, 1), expand=True)
        table.add_row("Opponent", "Won", "Lost", "Drew", "Rate", style="bold")
        for name, record in [*against.items(), ("All", summarize(rounds, 1))]:
            shown = one_line(controller.campaign.shown_name(name)) or UNNAMED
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
        words = describe_puzzles(controller.history.progress)
        puzzles.update(line(words))
        puzzles.display = bool(words)


class LongChart(Widget):
    """Charts the user's lead over all the rounds that they have played."""

    rounds: reactive[list[Round]] = reactive(list)

    def render(self) -> Content:
        if not self.rounds:
            return line()
        return drawing.long_chart(self.rounds, *self.size)


def _trend(rounds: list[Round]) -> Content:
    """Describe the user's recent win rate, best streak and overall lead.

    The recent win rate is shown beside an earlier one: for example, the last
    100 rounds beside the 100 rounds before those.
    """
    if not rounds:
        return line()
    trend = line(f"shows after {2 * MIN_HABIT_ROUNDS} rounds")
    if (span := min(MAX_TREND_ROUNDS, len(rounds) // 2)) >= MIN_HABIT_ROUNDS:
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
