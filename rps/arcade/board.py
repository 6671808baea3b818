"""The match in play: the score, the hands, the lead and the bot's mind."""

from itertools import groupby

from textual.app import ComposeResult
from textual.containers import Container, Horizontal, VerticalScroll
from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget
from textual.widgets import Digits, Label

from rps.arcade.drawing import (
    COLOURS,
    FAINT,
    MARKS,
    THEIRS,
    YOURS,
    bar,
    centred,
    line,
    match_chart,
    spread,
    stack,
)
from rps.arcade.hands import LARGE, SMALL, hand
from rps.arcade.session import ROUNDS, Match, Reveal, Session
from rps.console.commentary import reason
from rps.rules import CLASSIC, MOVES, Round
from rps.summary import result
from rps.support.text import YOU, counted

VERDICTS = {"win": "YOU WIN", "loss": "YOU LOSE", "draw": "DRAW"}
PLURALS = {"win": "wins", "loss": "losses"}
LUNGE, LUNGE_SECONDS = 3, 0.1  # by which the hands come forward, in columns


class Board(Container):
    """The page of a match in play."""

    def compose(self) -> ComposeResult:
        yield Container(Score(), Stage(), Chart(), id="table")
        yield VerticalScroll(Forecast(), Reason(), id="mind", can_focus=False)

    def follow(self, session: Session) -> None:
        match, stage = session.match, self.query_one(Stage)
        self.query_one(Score).show(match)
        self.query_one(Chart).rounds = match.rounds
        self.query_one(Forecast).reveals = match.reveals
        self.query_one(Reason).match = stage.match = match
        stage.waiting = next(iter(session.thrown[len(match.reveals):]), "")
        self.query_one("#mind").border_title = Content(
            f"Mind of {match.opponent.name}")


class Score(Horizontal):
    """Each side's wins: in large digits, or on one line if room is short."""

    def compose(self) -> ComposeResult:
        yield Label(YOU, classes="yours")
        yield Digits(classes="yours")
        yield Label(":", classes="colon")
        yield Digits(classes="theirs")
        yield Label(classes="theirs")
        yield Label(classes="brief")

    def show(self, match: Match) -> None:
        wins, losses, *_ = match.summary
        name = match.opponent.name
        for digits, count in zip(self.query(Digits), (wins, losses)):
            digits.update(str(count))
        self.query_one("Label.theirs", Label).update(line(name), layout=False)
        self.query_one(".brief", Label).update(line(
            (f"{YOU} {wins}", YOURS), (" : ", FAINT),
            (f"{losses} {name}", THEIRS)), layout=False)


class Stage(Widget):
    """Both hands, and the result."""

    match: reactive[Match | None] = reactive(None)
    waiting = reactive("")  # a move that the opponent has yet to answer
    setback = reactive(0.0)  # columns, of the hands from their places

    def watch_match(self, match: Match | None) -> None:
        if match and match.reveals:
            self.setback = LUNGE
            self.animate("setback", 0, duration=LUNGE_SECONDS)

    def render(self) -> Content:
        if not (match := self.match):
            return line()
        yours = theirs = ""
        if self.waiting and not match.failure:
            yours = self.waiting
            words = line((f"Waiting for {match.opponent.name}…", "italic"))
        elif match.reveals:
            yours, theirs, _ = last = match.reveals[-1].round_
            outcome = result(last, 1)
            words = line((f" {MARKS[outcome]} {VERDICTS[outcome]} ",
                          f"bold reverse {COLOURS[outcome]}"),
                         f" {reason(last, CLASSIC)}")
        elif match.failure:
            words = line(f"{match.opponent.name} could not play")
        else:
            words = line(("Your move: press r, p or s", "bold"))
        width, height = self.size
        rows = [one + two for one, two in zip(self._side(yours, YOURS, 1),
                                              self._side(theirs, THEIRS, -1))]
        return stack([*rows[:max(0, height - 1)], centred(words, width)])

    def _side(self, move: str, colour: str, facing: int) -> list[Content]:
        """Draw one hand over its name. With no move yet, it is a faint fist.

        A `facing` of -1 mirrors it all, so the name is written backwards.
        """
        width, height = self.size
        half = width // 2
        rows = hand(move or "rock",
                    LARGE if width >= 46 and height >= 8 else SMALL)
        rows = [*rows, (move or "?")[::facing].center(len(rows[0]))]
        reach = " " * (2 + round(self.setback))
        return [line(((row + reach).rjust(half)[-half:][::facing],
                      colour if move else FAINT)) for row in rows]


class Chart(Widget):
    """The lead after each round, under the lead and the streak now."""

    rounds: reactive[list[Round]] = reactive(list)

    def watch_rounds(self, rounds: list[Round]) -> None:
        results = [result(round_, 1) for round_ in reversed(rounds)]
        lead = results.count("win") - results.count("loss")
        last, run = next(groupby(results), ("draw", []))
        streak = (("No streak", FAINT) if last == "draw" else (
            f"Streak: {counted(len(list(run)), last, PLURALS[last])}",
            COLOURS[last]))
        self.border_title = line(
            (f"Lead {lead:+}" if lead else "Level", "bold"), " · ", streak)

    def render(self) -> Content:
        return match_chart(self.rounds, ROUNDS, *self.size)


class Forecast(Widget):
    """What the opponent expected of the last round. Never the coming one."""

    reveals: reactive[tuple[Reveal, ...]] = reactive(())

    def watch_reveals(self, reveals: tuple[Reveal, ...]) -> None:
        self.display = bool(reveals)

    def render(self) -> Content:
        if not self.reveals:
            return line()
        width, height = self.size
        round_, shares, _ = self.reveals[-1]
        title, played = "It expected of you", round_.move1
        if not shares:
            moves = [each.round_.move2 for each in self.reveals]
            shares = {move: moves.count(move) / len(moves) for move in MOVES}
            title, played = "No forecast. Its moves", round_.move2
        calls = self._calls()
        tally = f"Called {sum(calls)} of {len(calls)}" if calls else ""
        if height <= 2:
            return stack([
                spread((title, f"bold {THEIRS}"), f"{tally} ", width),
                line(*(_share(move[0], shares[move], move == played,
                              width // 3 - 1) + " " for move in MOVES))])
        return stack([
            (title, "bold"),
            *(_share(f"{move:<8}", shares[move], move == played, width)
              for move in MOVES), "",
            (f"{tally} this match", "bold") if calls else "No call yet",
            line(*(("●", THEIRS) if call else ("○",
                                               FAINT) for call in calls))])

    def _calls(self) -> list[bool]:
        """Say, of each call, whether it was right. An even forecast is none.

        A player that has no forecast calls a move by playing what beats it.
        """
        return [max(forecast, key=forecast.__getitem__) == round_.move1
                if forecast else round_.winner == 2
                for round_, forecast, _ in self.reveals
                if not forecast or len(set(forecast.values())) > 1]


class Reason(Widget):
    """The opponent's own words on the last round."""

    match: reactive[Match | None] = reactive(None, layout=True)

    def render(self) -> Content:
        if not (match := self.match):
            return line()
        if not match.reveals:
            return line(f"It {match.opponent.description}.\n",
                        ("After each round, see here what it was thinking."
                         if match.is_ready else "It is getting ready…", FAINT))
        words = match.reveals[-1].reason
        return line((f"“{words}”", "italic") if words
                    else (f"{match.opponent.name} gives no reason.", FAINT))


def _share(label: str, share: float, was_played: bool, width: int) -> Content:
    words = line(f"{'▸' if was_played else ' '}{label}{share:>5.0%} ")
    return words.stylize("bold" if was_played else "") + bar(
        share, width - words.cell_length, THEIRS)
