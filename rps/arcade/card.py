"""The result card, shown at the end of a match or of the whole campaign."""

from collections.abc import Sequence

from rich.table import Column, Table
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from rps.arcade.controller import Controller
from rps.arcade.drawing import (
    GOLD,
    Part,
    line,
    mark,
    overall_result,
    result_banner,
)
from rps.arcade.match_view import ScorePanel
from rps.campaign.match_state import GAME, STREAK, MatchState
from rps.catalogue import ADAPTIVE
from rps.console.screen import has_emoji_font
from rps.puzzle.record import Try
from rps.rules import Round
from rps.stats.binomial import describe_luck
from rps.stats.habits import MIN_HABIT_ROUNDS, habits_in_brief
from rps.support.text import one_line

HEADLINES = {"win": "YOU WIN THE MATCH", "loss": "YOU LOSE THE MATCH",
             "draw": "THE MATCH IS A TIE"}
Sections = dict[str, str]  # Maps each heading on the card to its text.


class Card(VerticalScroll, can_focus=False):
    """The page that summarises a finished match."""

    def compose(self) -> ComposeResult:
        yield Static(id="headline")
        yield ScorePanel()
        yield Static(id="marks")
        yield Static(id="findings")

    def update_from(self, controller: Controller) -> None:
        match = controller.match
        self.set_class(match.is_the_finale or match.is_cracked, "triumph")
        self.query_one("#headline", Static).update(line(_headline(controller)))
        self.query_one(ScorePanel).show(match)
        self.query_one("#marks", Static).update(
            Content(" ").join(line(mark(round_)) for round_ in match.rounds))
        sections = (_finale_sections(controller) if match.is_the_finale
                    else _two_person_sections(match) if controller.people
                    else _secret_rule_sections(controller) if match.is_secret
                    else _match_sections(match))
        if (following := controller.next_opponent) and match.is_won:
            sections["Next"] = controller.campaign.introduce(following)
        gap = 0 if self.app.has_class("compact") or match.is_the_finale else 1
        table = Table.grid(Column(style="bold"), "", padding=(0, 1, gap, 0))
        for heading, text in sections.items():
            if text:
                table.add_row(heading, Text(text))
        self.query_one("#findings", Static).update(table)


def _headline(controller: Controller) -> Part:
    match = controller.match
    if match.failure:
        return "  MATCH ENDED EARLY  ", "bold reverse"
    if match.is_the_finale:
        words = ("YOU BEAT THE LAST OPPONENT" if controller.campaign.unbeaten
                 else "CAMPAIGN COMPLETE")
    elif match.is_cracked:
        words = "SOLVED!" if match.opponent.puzzle else "CRACKED!"
    elif match.is_secret:
        return ("  NOT SOLVED  " if match.opponent.puzzle
                else "  NOT CRACKED YET  "), "bold reverse"
    else:
        return result_banner(match, overall_result(match.summary), HEADLINES)
    return f" ★ ★ ★  {words}  ★ ★ ★ ", f"bold reverse {GOLD}"


def _match_sections(match: MatchState) -> Sections:
    """Return the sections for an ordinary match against a bot."""
    sections, rounds = {"Cause": "\n".join(match.failure)}, match.rounds
    if rounds:
        wins, losses, draws, best_streak = summary = match.summary
        sections["Summary"] = (
            f"Won {wins}, lost {losses}, drew {draws}. Win rate "
            f"{summary.win_percent:.1f}%. Best streak {best_streak}.")
        sections["Luck?"] = describe_luck(wins, losses)
        # Don't point out a winner's habits: a pattern that wins is not a flaw.
        if wins <= losses and len(rounds) >= MIN_HABIT_ROUNDS:
            sections["Habits"] = "\n".join(habits_in_brief(rounds))
    return sections


def _secret_rule_sections(controller: Controller) -> Sections:
    """Return the sections for a puzzle or for a bot with a secret rule."""
    match = controller.match
    name = match.opponent.name
    if attempt := match.attempt:
        first_score = controller.history.progress.facts.get(name, "")
        return _puzzle_sections(attempt, first_score)
    if match.is_cracked:
        earned = controller.history.progress.earned(name)
        return controller.campaign.revelation(match) | {
            "Earned": f"★ {name}, {earned}."}
    hints = controller.campaign.hints_taken(match)
    if controller.campaign.has_a_hint(match):
        hints += " Press h for another." if hints else "Press h for a hint."
    return {"Streak": f"It takes {STREAK} wins in a row. Your best streak was "
            f"{match.summary.best_streak}.", "Hint": hints}


def _puzzle_sections(attempt: Try, first_score: str) -> Sections:
    return {"Its rule": attempt.puzzle.rule(),
            "First score": one_line(first_score), "Par": attempt.afterword(),
            "To share": attempt.line_to_share(has_emoji_font())}


def _finale_sections(controller: Controller) -> Sections:
    return {"Your run": controller.campaign.describe_run("★", "○"),
            **controller.campaign.revelation(controller.match),
            "From now": "It keeps a straight face, and studies all that you "
            "have played."}


def _two_person_sections(match: MatchState) -> Sections:
    """Return the sections for a match between two people."""
    swapped = [Round(two, one, None) for one, two, _ in match.rounds]
    name1, name2 = match.names
    predicted1 = _count_predicted_moves(match.rounds)
    predicted2 = _count_predicted_moves(swapped)
    if predicted1 == predicted2:
        easier = "Neither"
    else:
        easier = name1 if predicted1 > predicted2 else name2
    return {"Luck?": describe_luck(*match.summary[:2]),
            "Readable?": f"{easier} was easier to predict. A program that "
            f"watched would have called {predicted1} moves of {name1}'s, and "
            f"{predicted2} of {name2}'s."}


def _count_predicted_moves(rounds: Sequence[Round]) -> int:
    """Count player 1's moves that a new AdaptivePlayer would predict."""
    predictor, correct = GAME.players[ADAPTIVE](), 0
    for number, (move, other, _) in enumerate(rounds):
        forecast = predictor.forecast()
        if number > 0 and max(forecast, key=forecast.get) == move:
            correct += 1
        predictor.learn(other, move)
    return correct
