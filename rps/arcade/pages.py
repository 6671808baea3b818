"""The card on which a match ends, the ladder, and the person's records."""

from rich.bar import Bar
from rich.table import Column, Table
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget
from textual.widgets import OptionList, Static

from rps.arcade.board import Score
from rps.arcade.drawing import (
    BAD,
    COLOURS,
    FAINT,
    GOOD,
    MARKS,
    THEIRS,
    fitted,
    line,
    long_chart,
    mark,
    standing,
)
from rps.arcade.session import ROUNDS, Session
from rps.rules import MOVES, Round
from rps.stats.habits import FEWEST_ROUNDS, habits_in_brief
from rps.stats.luck import describe_luck
from rps.stats.overview import UNNAMED, records
from rps.summary import Summary, summarize
from rps.support.text import counted, one_line

HEADLINES = {"win": "YOU WIN THE MATCH", "loss": "YOU LOSE THE MATCH",
             "draw": "THE MATCH IS A TIE"}
RECENT = 100  # the most rounds that a trend sets against those before


class Card(VerticalScroll, can_focus=False):
    """Sums up a match that is over."""

    def compose(self) -> ComposeResult:
        yield Static(id="headline")
        yield Score()
        yield Static(id="marks")
        yield Static(id="findings")

    def follow(self, session: Session) -> None:
        match = session.match
        rounds, outcome = match.rounds, standing(match.summary)
        sign = MARKS[outcome]
        self.query_one("#headline", Static).update(line(
            ("  MATCH ENDED EARLY  ", "bold reverse") if len(rounds) < ROUNDS
            else (f"  {sign} {HEADLINES[outcome]} {sign}  ",
                  f"bold reverse {COLOURS[outcome]}")))
        self.query_one(Score).show(match)
        self.query_one("#marks", Static).update(
            Content(" ").join(line(mark(round_)) for round_ in rounds))
        sections = {"Cause": "\n".join(match.failure)} | _findings(rounds)
        if following := session.next_opponent:
            sections["Next"] = f"{following.name} {following.description}."
        gap = 0 if self.app.has_class("compact") else 1
        table = Table.grid(Column(style="bold"), "", padding=(0, 1, gap, 0))
        for heading, text in sections.items():
            if text:
                table.add_row(heading, Text(text))
        self.query_one("#findings", Static).update(table)


def _findings(rounds: list[Round]) -> dict[str, str]:
    if not rounds:
        return {}
    wins, losses, draws, best_streak = summary = summarize(rounds, seat=1)
    moves = [round_.move1 for round_ in rounds]
    mix = ", ".join(f"{move} {moves.count(move)}" for move in MOVES)
    habits = (habits_in_brief(rounds) if len(rounds) >= FEWEST_ROUNDS
              else ["Too few rounds to tell more."])
    return {"Summary": f"Won {wins}, lost {losses}, drew {draws}. Win rate "
            f"{summary.win_percent:.1f}%. Best streak {best_streak}.",
            "Luck?": describe_luck(wins, losses),
            "Habits": "\n".join([f"You played {mix}.", *habits])}


class Ladder(OptionList, can_focus=False):
    """Lists the opponents, hardest first, each with its key."""

    BORDER_TITLE = "Press a number, or click"

    def follow(self, session: Session) -> None:
        against = records(session.history.rounds, session.history.opponents)
        gap = "" if self.app.has_class("compact") else "\n"
        self.set_options(reversed([
            line("▸" if opponent is session.match.opponent else " ",
                 (f" {number} ", "reverse"), " ",
                 fitted((opponent.name, f"bold {THEIRS}"), 10), " ",
                 fitted(_form(against.get(opponent.name)), 12),
                 opponent.description, gap)
            for number, opponent in enumerate(session.opponents, start=1)]))


def _form(record: Summary | None) -> Content:
    if record is None:
        return line(("not played", FAINT))
    outcome = standing(record)
    return line((MARKS[outcome], COLOURS[outcome]),
                f" {record.wins}–{record.losses}")


class Records(VerticalScroll, can_focus=False):
    """Shows all that the person has played: by opponent, and over time."""

    BORDER_TITLE = "Your records, in rounds"

    def compose(self) -> ComposeResult:
        yield Static(id="totals")
        yield Static(id="trend")
        yield LongChart()

    def follow(self, session: Session) -> None:
        rounds = session.history.rounds[:]  # a match may be adding to them
        against = records(rounds, session.history.opponents)
        table = Table.grid(
            Column(no_wrap=True, max_width=16),
            *(Column(justify="right", no_wrap=True) for _ in range(4)),
            Column(ratio=1), padding=(0, 1), expand=True)
        table.add_row("Opponent", "Won", "Lost", "Drew", "Rate", style="bold")
        for name, record in [*against.items(), ("All", summarize(rounds, 1))]:
            table.add_row(Text(one_line(name) or UNNAMED),
                          *(f"{count:,}" for count in record[:3]),
                          f"{record.win_percent:.1f}%",
                          Bar(100, 0, record.win_percent, color="green"))
        self.query_one("#totals", Static).update(
            table if rounds
            else "No rounds yet. Your records will appear here.")
        self.query_one("#trend",
                       Static).update(_trend(rounds) if rounds else "")
        self.query_one(LongChart).rounds = rounds


class LongChart(Widget):
    """The lead over every round played."""

    rounds: reactive[list[Round]] = reactive(list)

    def render(self) -> Content:
        return long_chart(self.rounds, *self.size) if self.rounds else line()


def _trend(rounds: list[Round]) -> Content:
    """Set the latest rounds' win rate against as many before them."""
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
