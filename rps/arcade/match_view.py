"""The match in play: the score, the hands, the lead and the bot's mind."""

from itertools import groupby

from textual.app import ComposeResult
from textual.containers import Container, Horizontal, VerticalScroll
from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget
from textual.widgets import Digits, Label, Static

from rps.arcade import drawing
from rps.arcade.controller import Session
from rps.arcade.drawing import FAINT, THEIRS, YOURS, Part, line, stack
from rps.arcade.hand_art import LARGE, SMALL, hand
from rps.campaign.match_state import MatchState, Reveal
from rps.console.commentary import reason
from rps.match import streak
from rps.puzzle.daily import Puzzle
from rps.rules import CLASSIC, MOVES, Round
from rps.summary import result
from rps.support.text import counted

VERDICTS = {"win": "YOU WIN", "loss": "YOU LOSE", "draw": "DRAW"}
PLURALS = {"win": "wins", "loss": "losses"}
SHAKES, SHAKE_SECONDS = 4, 0.06  # up, down, up and down
LATEST_OF_A_TELL = 4  # rounds, so that all three tells fit the panel


class Board(Container):
    """The page of a match in play."""

    def compose(self) -> ComposeResult:
        yield Container(ScorePanel(), Stage(), Chart(), id="table")
        yield VerticalScroll(ForecastBars(), Static(id="thoughts"), id="mind",
                             can_focus=False)

    def follow(self, session: Session) -> None:
        match, stage = session.match, self.query_one(Stage)
        self.query_one(ScorePanel).show(match)
        self.query_one(Chart).match = match
        waiting = () if match.is_over else session.thrown[len(match.reveals):]
        stage.waiting = next(iter(waiting), "")
        stage.match, stage.ready = match, set(session.chosen)
        is_open = not (match.is_secret or session.people)
        self.query_one(ForecastBars).reveals = match.reveals if is_open else ()
        self.query_one("#thoughts", Static).update(
            _thoughts(match) if is_open else _evidence(session))
        mind = self.query_one("#mind")
        mind.border_title = Content(f"Mind of {match.names[1]}" if is_open
                                    else "So far")
        if not (is_open or match.opponent.puzzle):  # the latest round is last
            mind.scroll_end(animate=False)


class ScorePanel(Horizontal):
    """Each side's wins: in large digits, or on one line if room is short."""

    def compose(self) -> ComposeResult:
        yield Label(classes="yours")
        yield Digits(classes="yours")
        yield Label(":", classes="colon")
        yield Digits(classes="theirs")
        yield Label(classes="theirs")
        yield Label(classes="brief")

    def show(self, match: MatchState) -> None:
        wins, losses, *_ = match.summary
        you, name = match.names
        for digits, count in zip(self.query(Digits), (wins, losses)):
            digits.update(str(count))
        self.query_one("Label.yours", Label).update(line(you), layout=False)
        self.query_one("Label.theirs", Label).update(line(name), layout=False)
        self.query_one(".brief", Label).update(line(
            (f"{you} {wins}", YOURS), (" : ", FAINT),
            (f"{losses} {name}", THEIRS)), layout=False)


class Stage(Widget):
    """Both hands, and the result."""

    match: reactive[MatchState | None] = reactive(None)
    waiting = reactive("")  # a move that the opponent has yet to answer
    ready: reactive[set[int]] = reactive(set)  # of two people, who has chosen
    shakes = reactive(0)  # that are left, before the hands show

    def on_mount(self) -> None:
        self._shaker = self.set_interval(SHAKE_SECONDS, self._shake,
                                         pause=True)

    def watch_match(self, old: MatchState | None,
                    match: MatchState | None) -> None:
        if old and match and old.reveals != match.reveals:
            # Only for one round, with none behind it: no key ever waits.
            is_calm = (len(match.reveals) == len(old.reveals) + 1
                       and not (self.waiting or self.shakes))
            self.shakes = SHAKES if is_calm else 0
            self._shaker.reset()

    def _shake(self) -> None:
        self.shakes = max(0, self.shakes - 1)
        if not self.shakes:
            self._shaker.pause()

    def render(self) -> Content:
        if not (match := self.match):
            return line()
        yours = theirs = ""
        is_duel = match.opponent.is_a_person
        if is_duel and (self.ready or not match.reveals):
            is_roomy = self.size.width > len("".join(match.names)) + 30
            words = Content("   ").join(
                line((f"✓ {name}", "bold"), " has chosen" * is_roomy)
                if seat in self.ready
                else line(f"… {name}", " is choosing" * is_roomy)
                for seat, name in enumerate(match.names, start=1))
        elif self.waiting and not is_duel:
            yours = self.waiting
            words = line((f"Waiting for {match.names[1]}…", "italic"))
        elif match.reveals:
            yours, theirs, _ = last = match.reveals[-1].round_
            outcome = result(last, 1)
            words = line(drawing.verdict(match, outcome, VERDICTS),
                         f" {reason(last, CLASSIC)}")
        elif match.failure:
            words = line(f"{match.names[1]} could not play")
        else:
            words = line(("Your move: press r, p or s", "bold"))
        width, height = self.size
        rows = [one + two for one, two in zip(self._side(yours, YOURS, 1),
                                              self._side(theirs, THEIRS, -1))]
        goal = ([drawing.centred(_goal(match), width)] if match.is_secret
                else [])
        return stack([*goal, *rows[:max(0, height - 1 - len(goal))],
                      drawing.centred(words, width)])

    def _side(self, move: str, colour: str, facing: int) -> list[Content]:
        """Draw one hand over its name. With no move yet, it is a faint fist.

        A `facing` of -1 mirrors it all, so the name is written backwards.
        """
        width, height = self.size
        half = width // 2
        rows = hand("rock" if self.shakes else move or "rock",
                    LARGE if width >= 46 and height >= 8 else SMALL)
        if self.shakes % 2:
            rows = [*rows[1:], ""]
        name = "" if self.shakes else move or "?"
        rows = [*rows, name[::facing].center(len(rows[0]))]
        return [line((f"{row}  ".rjust(half)[-half:][::facing],
                      colour if move else FAINT)) for row in rows]


class Chart(Widget):
    """The lead after each round, under the lead and the streak now."""

    match: reactive[MatchState | None] = reactive(None)

    def watch_match(self, match: MatchState | None) -> None:
        rounds = match.rounds if match else []
        results = [result(round_, 1) for round_ in reversed(rounds)]
        lead = results.count("win") - results.count("loss")
        last, run = next(groupby(results), ("draw", []))
        run_of = (("No streak", FAINT) if last == "draw" else (
            f"Streak: {counted(len(list(run)), last, PLURALS[last])}",
            drawing.COLOURS[last]))
        self.border_title = line(
            (f"Lead {lead:+}" if lead else "Level", "bold"), " · ", run_of)
        if match and match.opponent.is_a_person:
            self.border_title = line(
                f"{match.names[lead < 0]} leads by {abs(lead)}" if lead
                else "Level")

    def render(self) -> Content:
        if not (match := self.match):
            return line()
        return drawing.match_chart(match.rounds, match.length, *self.size)


class ForecastBars(Widget):
    """What the opponent expected of the last round. Never the coming one."""

    reveals: reactive[tuple[Reveal, ...]] = reactive(())

    def watch_reveals(self, reveals: tuple[Reveal, ...]) -> None:
        self.display = bool(reveals)

    def render(self) -> Content:
        if not self.reveals:
            return line()
        width, height = self.size
        round_, shares, *_ = self.reveals[-1]
        title, played = "It expected of you", round_.move1
        if not shares:
            moves = [each.round_.move2 for each in self.reveals]
            shares = {move: moves.count(move) / len(moves) for move in MOVES}
            title, played = "No forecast. Its moves", round_.move2
        calls = self._calls()
        tally = f"Called {sum(calls)} of {len(calls)}" if calls else ""
        if height <= 2:
            return stack([
                drawing.spread((title, f"bold {THEIRS}"), f"{tally} ", width),
                line(*(_share(move[0], shares[move], move == played,
                              width // 3 - 1) + " " for move in MOVES))])
        return stack([
            (title, "bold"),
            *(_share(f"{move:<8}", shares[move], move == played, width)
              for move in MOVES), "",
            (f"{tally} this match", "bold") if calls else "No call yet",
            line(*(("●", THEIRS) if call else ("○", FAINT)
                   for call in calls))])

    def _calls(self) -> list[bool]:
        """Say, of each call, whether it was right. An even forecast is none.

        A player that has no forecast calls a move by playing what beats it.
        """
        return [max(forecast, key=forecast.__getitem__) == round_.move1
                if forecast else round_.winner == 2
                for round_, forecast, *_ in self.reveals
                if not forecast or len(set(forecast.values())) > 1]


def _thoughts(match: MatchState) -> Content:
    """Give the opponent's own words on the last round."""
    if not match.reveals:
        return line(f"It {match.opponent.description}.\n",
                    ("After each round, see here what it was thinking."
                     if match.is_ready else "It is getting ready…", FAINT))
    words = match.reveals[-1].reason
    return line((f"“{words}”", "italic") if words
                else (f"{match.names[1]} gives no reason.", FAINT))


def _evidence(session: Session) -> Content:
    """Lay out what the person has seen, and no more than that."""
    match = session.match
    today, rounds = match.opponent.puzzle, match.rounds
    hints = session.campaign.hints_taken(match) if match.is_secret else ""
    lines: list[Part] = [(hints, "italic")] if hints else []
    if today and rounds:
        lines += _by_case(today, rounds)
    elif rounds and match.opponent.is_the_last_step:
        lines.append(("     Said You      It", FAINT))
        lines += [line(f"{number:>2} ", drawing.mark(round_),
                       f" {slip[:1] or '-':<5}{round_.move1:<9}{round_.move2}")
                  for number, (round_, _, _, slip) in enumerate(match.reveals,
                                                                start=1)]
    elif rounds:
        lines.append(line("     ", drawing.fitted((match.names[0], YOURS), 9),
                          drawing.fitted((match.names[1], THEIRS), 9)))
        lines += [line(f"{number:>2} ", drawing.mark(round_),
                       f" {round_.move1:<9}{round_.move2}")
                  for number, round_ in enumerate(rounds, start=1)]
    elif match.is_secret and not today:
        lines.append(f"{session.campaign.opening(match.opponent)}\n\n"
                     "Each round will be listed here.")
    if today:  # which stays at hand, under the evidence
        lines += [""] * bool(lines) + [today.opening.replace("  - ", "• "),
                                       "To give up, press g."]
    return stack(lines)


def _by_case(puzzle: Puzzle, rounds: list[Round]) -> list[Part]:
    """Show the latest rounds of each case, with the coming one first."""
    def before(moves: list[str]) -> str:
        if len(moves) == 1:
            return f"{moves[0]:<9}"
        return f"{' then '.join(move[0] for move in moves):<9}"

    coming = [] if puzzle.is_over(rounds) else puzzle.cases(rounds)
    by_case = puzzle.by_case(rounds)
    lines: list[Part] = [("You had  It had   Then it", FAINT)]
    for case in sorted(by_case, key=lambda case: case not in coming):
        lines.append((f"When it {case}", "bold"))
        lines += [before(yours) + before(its) + move
                  for yours, its, move in by_case[case][-LATEST_OF_A_TELL:]]
    return lines


def _goal(match: MatchState) -> Content:
    """Show the streak so far, after a puzzle's coming tell."""
    wins, today = streak(match.rounds), match.opponent.puzzle
    words = f"Win {match.streak_needed} in a row"
    if today and not match.is_over:
        words = (f"{'It' if today.is_hard else 'Now it'} "
                 f"{today.tells[len(match.rounds)]}.")
    elif match.slip and not match.is_over:
        words = f"“I expect {match.slip}!”"
    return line((words, "bold"), "  ", ("● " * wins, drawing.GOOD),
                ("○ " * (match.streak_needed - wins), FAINT))


def _share(label: str, share: float, was_played: bool, width: int) -> Content:
    words = line(f"{'▸' if was_played else ' '}{label}{share:>5.0%} ")
    return words.stylize("bold" if was_played else "") + drawing.bar(
        share, width - words.cell_length, THEIRS)
