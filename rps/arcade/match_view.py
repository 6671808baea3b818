"""The page for a match in progress, and the widgets on that page."""

from itertools import groupby

from textual.app import ComposeResult
from textual.containers import Container, Horizontal, VerticalScroll
from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget
from textual.widgets import Digits, Label, Static

from rps.arcade import drawing
from rps.arcade.controller import Controller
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
# Before a round is revealed, the fists move up, down, up and down.
SHAKE_FRAMES, SHAKE_SECONDS = 4, 0.06
# In a puzzle, the side panel groups the rounds by what the opponent did before
# it moved, under headings like "When it blinks". Show at most this many rounds
# in each group, so that three groups fit.
MAX_ROUNDS_PER_CASE = 4


class Board(Container):
    """Shows the score, both hands, a chart and the opponent's reasoning."""

    def compose(self) -> ComposeResult:
        yield Container(ScorePanel(), Stage(), Chart(), id="table")
        yield VerticalScroll(ForecastBars(), Static(id="thoughts"), id="mind",
                             can_focus=False)

    def update_from(self, controller: Controller) -> None:
        match, stage = controller.match, self.query_one(Stage)
        self.query_one(ScorePanel).show(match)
        self.query_one(Chart).match = match
        queued = controller.submitted_moves[len(match.reveals):]
        stage.pending_move = queued[0] if queued and not match.is_over else ""
        stage.match, stage.ready_seats = match, set(controller.chosen_moves)
        shows_mind = not (match.is_secret or controller.people)
        self.query_one(ForecastBars).reveals = (
            match.reveals if shows_mind else ())
        self.query_one("#thoughts", Static).update(
            _thoughts(match) if shows_mind else _rounds_so_far(controller))
        mind = self.query_one("#mind")
        mind.border_title = Content(
            f"Mind of {match.names[1]}" if shows_mind else "So far")
        if not (shows_mind or match.opponent.puzzle):
            # Keep the latest round in view at the bottom of the list.
            mind.scroll_end(animate=False)


class ScorePanel(Horizontal):
    """Shows the score in large digits, or on one line in a small terminal."""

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
    """Shows both players' hands, and the result of the latest round."""

    match: reactive[MatchState | None] = reactive(None)
    # The user's move, while the opponent is still choosing a reply.
    pending_move = reactive("")
    # When two people play, the player numbers (1 or 2) of those who have
    # chosen a move.
    ready_seats: reactive[set[int]] = reactive(set)
    # The number of animation frames left before the moves are revealed.
    frames_left = reactive(0)

    def on_mount(self) -> None:
        self._shake_timer = self.set_interval(
            SHAKE_SECONDS, self._shake, pause=True)

    def watch_match(self, old: MatchState | None,
                    match: MatchState | None) -> None:
        if old and match and old.reveals != match.reveals:
            # Skip the animation if several rounds arrived at once, or another
            # round is under way, so that a fast typist is never kept waiting.
            should_animate = (len(match.reveals) == len(old.reveals) + 1
                              and not (self.pending_move or self.frames_left))
            self.frames_left = SHAKE_FRAMES if should_animate else 0
            self._shake_timer.reset()

    def _shake(self) -> None:
        self.frames_left = max(0, self.frames_left - 1)
        if not self.frames_left:
            self._shake_timer.pause()

    def render(self) -> Content:
        if not (match := self.match):
            return line()
        yours = theirs = ""
        has_two_people = match.opponent.is_a_person
        if has_two_people and (self.ready_seats or not match.reveals):
            is_wide = self.size.width > len("".join(match.names)) + 30
            done_text = " has chosen" if is_wide else ""
            waiting_text = " is choosing" if is_wide else ""
            words = Content("   ").join(
                line((f"✓ {name}", "bold"), done_text)
                if seat in self.ready_seats
                else line(f"… {name}", waiting_text)
                for seat, name in enumerate(match.names, start=1))
        elif self.pending_move and not has_two_people:
            yours = self.pending_move
            words = line((f"Waiting for {match.names[1]}…", "italic"))
        elif match.reveals:
            yours, theirs, _ = last = match.reveals[-1].round_
            outcome = result(last, 1)
            words = line(drawing.result_banner(match, outcome, VERDICTS),
                         f" {reason(last, CLASSIC)}")
        elif match.failure:
            words = line(f"{match.names[1]} could not play")
        else:
            words = line(("Your move: press r, p or s", "bold"))
        width, height = self.size
        left = self._draw_hand(yours, YOURS, mirrored=False)
        right = self._draw_hand(theirs, THEIRS, mirrored=True)
        rows = [one + two for one, two in zip(left, right)]
        goal = ([drawing.centred(_goal_line(match), width)] if match.is_secret
                else [])
        return stack([*goal, *rows[:max(0, height - 1 - len(goal))],
                      drawing.centred(words, width)])

    def _draw_hand(self, move: str, colour: str,
                   mirrored: bool) -> list[Content]:
        """Draw one player's hand, with the name of the move beneath it.

        If `move` is empty, the hand is a faint fist.
        """
        width, height = self.size
        half = width // 2
        rows = hand("rock" if self.frames_left else move or "rock",
                    LARGE if width >= 46 and height >= 8 else SMALL)
        if self.frames_left % 2:
            rows = [*rows[1:], ""]
        name = "" if self.frames_left else move or "?"
        if mirrored:
            # Every row is about to be flipped left to right. Reverse the name
            # now, so that it ends up the right way round.
            name = name[::-1]
        rows = [*rows, name.center(len(rows[0]))]
        rows = [f"{row}  ".rjust(half)[-half:] for row in rows]
        if mirrored:
            rows = [row[::-1] for row in rows]
        return [line((row, colour if move else FAINT)) for row in rows]


class Chart(Widget):
    """Shows a bar chart of player 1's lead after each round.

    The title on the widget's border gives the current lead and streak.
    """

    match: reactive[MatchState | None] = reactive(None)

    def watch_match(self, match: MatchState | None) -> None:
        rounds = match.rounds if match else []
        results = [result(round_, 1) for round_ in reversed(rounds)]
        lead = results.count("win") - results.count("loss")
        last, run = next(groupby(results), ("draw", []))
        streak_label = (("No streak", FAINT) if last == "draw" else (
            f"Streak: {counted(len(list(run)), last, PLURALS[last])}",
            drawing.COLOURS[last]))
        lead_label = f"Lead {lead:+}" if lead else "Level"
        self.border_title = line((lead_label, "bold"), " · ", streak_label)
        if match and match.opponent.is_a_person:
            leader = match.names[1] if lead < 0 else match.names[0]
            self.border_title = line(
                f"{leader} leads by {abs(lead)}" if lead else "Level")

    def render(self) -> Content:
        if not (match := self.match):
            return line()
        return drawing.match_chart(match.rounds, match.length, *self.size)


class ForecastBars(Widget):
    """Shows the opponent's forecast of the user's move, as three bars.

    The forecast is for the round just played, never for the next round. If the
    opponent made no forecast, the bars show how often it has played each move.
    """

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
        results = self._prediction_results()
        tally = f"Called {sum(results)} of {len(results)}" if results else ""
        if height <= 2:
            return stack([
                drawing.spread((title, f"bold {THEIRS}"), f"{tally} ", width),
                line(*(_percentage_bar(move[0], shares[move], move == played,
                                       width // 3 - 1) + " "
                       for move in MOVES))])
        return stack([
            (title, "bold"),
            *(_percentage_bar(f"{move:<8}", shares[move], move == played,
                              width)
              for move in MOVES), "",
            (f"{tally} this match", "bold") if results else "No call yet",
            line(*(("●", THEIRS) if was_right else ("○", FAINT)
                   for was_right in results))])

    def _prediction_results(self) -> list[bool]:
        """Return, for each round, whether the opponent predicted your move.

        The prediction is the likeliest move in the opponent's forecast. A
        round is left out if all moves were equally likely. A round with no
        forecast counts as predicted if the opponent won that round.
        """
        return [max(forecast, key=forecast.__getitem__) == round_.move1
                if forecast else round_.winner == 2
                for round_, forecast, *_ in self.reveals
                if not forecast or len(set(forecast.values())) > 1]


def _thoughts(match: MatchState) -> Content:
    """Return the opponent's explanation of its last move.

    Before the first round, return a description of the opponent instead.
    """
    if not match.reveals:
        return line(f"It {match.opponent.description}.\n",
                    ("After each round, see here what it was thinking."
                     if match.is_ready else "It is getting ready…", FAINT))
    words = match.reveals[-1].reason
    return line((f"“{words}”", "italic") if words
                else (f"{match.names[1]} gives no reason.", FAINT))


def _rounds_so_far(controller: Controller) -> Content:
    """List the rounds and hints so far, without revealing any secret rule."""
    match = controller.match
    puzzle, rounds = match.opponent.puzzle, match.rounds
    hints = controller.campaign.hints_taken(match) if match.is_secret else ""
    lines: list[Part] = [(hints, "italic")] if hints else []
    if puzzle and rounds:
        lines += _rounds_by_case(puzzle, rounds)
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
    elif match.is_secret and not puzzle:
        lines.append(f"{controller.campaign.opening(match.opponent)}\n\n"
                     "Each round will be listed here.")
    if puzzle:
        # Keep the puzzle's instructions available beneath the rounds.
        if lines:
            lines.append("")
        lines += [puzzle.opening.replace("  - ", "• "), "To give up, press g."]
    return stack(lines)


def _rounds_by_case(puzzle: Puzzle, rounds: list[Round]) -> list[Part]:
    """List a puzzle's latest rounds, under headings like "When it blinks".

    Each heading names a "case": something that the opponent does before it
    moves, such as blinking, and that may affect its move. The cases that apply
    to the next round are listed first.
    """
    def format_moves(moves: list[str]) -> str:
        if len(moves) == 1:
            return f"{moves[0]:<9}"
        return f"{' then '.join(move[0] for move in moves):<9}"

    next_cases = [] if puzzle.is_over(rounds) else puzzle.cases(rounds)
    by_case = puzzle.by_case(rounds)
    lines: list[Part] = [("You had  It had   Then it", FAINT)]
    for case in sorted(by_case, key=lambda case: case not in next_cases):
        lines.append((f"When it {case}", "bold"))
        latest = by_case[case][-MAX_ROUNDS_PER_CASE:]
        lines += [format_moves(yours) + format_moves(its) + move
                  for yours, its, move in latest]
    return lines


def _goal_line(match: MatchState) -> Content:
    """Return the line above the hands, such as "Win 5 in a row  ● ● ○ ○ ○".

    The filled dots show the current winning streak. If the opponent is hinting
    at its next move, as in "Now it blinks.", that hint replaces the goal.
    """
    wins, puzzle = streak(match.rounds), match.opponent.puzzle
    words = f"Win {match.streak_needed} in a row"
    if puzzle and not match.is_over:
        words = (f"{'It' if puzzle.is_hard else 'Now it'} "
                 f"{puzzle.tells[len(match.rounds)]}.")
    elif match.slip and not match.is_over:
        words = f"“I expect {match.slip}!”"
    return line((words, "bold"), "  ", ("● " * wins, drawing.GOOD),
                ("○ " * (match.streak_needed - wins), FAINT))


def _percentage_bar(label: str, share: float, was_played: bool,
                    width: int) -> Content:
    words = line(f"{'▸' if was_played else ' '}{label}{share:>5.0%} ")
    return words.stylize("bold" if was_played else "") + drawing.bar(
        share, width - words.cell_length, THEIRS)
