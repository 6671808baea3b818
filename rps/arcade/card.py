"""The card on which a match ends, and the one on which the campaign does."""

from collections.abc import Sequence

from rich.table import Column, Table
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from rps.arcade.controller import Session
from rps.arcade.drawing import GOLD, Part, line, mark, standing, verdict
from rps.arcade.match_view import ScorePanel
from rps.campaign.match_state import GAME, STREAK, MatchState
from rps.catalogue import LEARNER
from rps.console.screen import has_emoji_font
from rps.puzzle.record import Try
from rps.rules import Round
from rps.stats.binomial import describe_luck
from rps.stats.habits import FEWEST_ROUNDS, habits_in_brief
from rps.support.text import one_line

HEADLINES = {"win": "YOU WIN THE MATCH", "loss": "YOU LOSE THE MATCH",
             "draw": "THE MATCH IS A TIE"}
Sections = dict[str, str]  # text, by its heading


class Card(VerticalScroll, can_focus=False):
    """Sums up a match that is over."""

    def compose(self) -> ComposeResult:
        yield Static(id="headline")
        yield ScorePanel()
        yield Static(id="marks")
        yield Static(id="findings")

    def follow(self, session: Session) -> None:
        match = session.match
        self.set_class(match.is_the_finale or match.is_cracked, "triumph")
        self.query_one("#headline", Static).update(line(_headline(session)))
        self.query_one(ScorePanel).show(match)
        self.query_one("#marks", Static).update(
            Content(" ").join(line(mark(round_)) for round_ in match.rounds))
        sections = (_finale(session) if match.is_the_finale
                    else _duel(match) if session.people
                    else _secret(session) if match.is_secret
                    else _findings(match))
        if (following := session.next_opponent) and match.is_won:
            sections["Next"] = session.campaign.introduce(following)
        gap = 0 if self.app.has_class("compact") or match.is_the_finale else 1
        table = Table.grid(Column(style="bold"), "", padding=(0, 1, gap, 0))
        for heading, text in sections.items():
            if text:
                table.add_row(heading, Text(text))
        self.query_one("#findings", Static).update(table)


def _headline(session: Session) -> Part:
    match = session.match
    if match.failure:
        return "  MATCH ENDED EARLY  ", "bold reverse"
    if match.is_the_finale:
        words = ("YOU BEAT THE LAST OPPONENT" if session.campaign.unbeaten
                 else "CAMPAIGN COMPLETE")
    elif match.is_cracked:
        words = "SOLVED!" if match.opponent.puzzle else "CRACKED!"
    elif match.is_secret:
        return ("  NOT SOLVED  " if match.opponent.puzzle
                else "  NOT CRACKED YET  "), "bold reverse"
    else:
        return verdict(match, standing(match.summary), HEADLINES)
    return f" ★ ★ ★  {words}  ★ ★ ★ ", f"bold reverse {GOLD}"


def _findings(match: MatchState) -> Sections:
    sections, rounds = {"Cause": "\n".join(match.failure)}, match.rounds
    if rounds:
        wins, losses, draws, best_streak = summary = match.summary
        sections["Summary"] = (
            f"Won {wins}, lost {losses}, drew {draws}. Win rate "
            f"{summary.win_percent:.1f}%. Best streak {best_streak}.")
        sections["Luck?"] = describe_luck(wins, losses)
        # A pattern that wins is good play, and no flaw.
        if wins <= losses and len(rounds) >= FEWEST_ROUNDS:
            sections["Habits"] = "\n".join(habits_in_brief(rounds))
    return sections


def _secret(session: Session) -> Sections:
    match = session.match
    name = match.opponent.name
    if attempt := match.attempt:
        return _puzzle(attempt, session.history.progress.facts.get(name, ""))
    if match.is_cracked:
        earned = session.history.progress.earned(name)
        return session.campaign.revelation(match) | {
            "Earned": f"★ {name}, {earned}."}
    hints = session.campaign.hints_taken(match)
    if session.campaign.has_a_hint(match):
        hints += " Press h for another." if hints else "Press h for a hint."
    return {"Streak": f"It takes {STREAK} wins in a row. Your best streak was "
            f"{match.summary.best_streak}.", "Hint": hints}


def _puzzle(attempt: Try, first_score: str) -> Sections:
    return {"Its rule": attempt.puzzle.rule(),
            "First score": one_line(first_score), "Par": attempt.afterword(),
            "To share": attempt.line_to_share(has_emoji_font())}


def _finale(session: Session) -> Sections:
    return {"Your run": session.campaign.describe_run("★", "○"),
            **session.campaign.revelation(session.match),
            "From now": "It keeps a straight face, and studies all that you "
            "have played."}


def _duel(match: MatchState) -> Sections:
    swapped = [Round(two, one, None) for one, two, _ in match.rounds]
    calls = _calls(match.rounds), _calls(swapped)
    easier = ("Neither was easier to predict" if calls[0] == calls[1] else
              f"{match.names[calls[1] > calls[0]]} was easier to predict")
    return {"Luck?": describe_luck(*match.summary[:2]),
            "Readable?": f"{easier}. A program that watched would have called "
            f"{calls[0]} moves of {match.names[0]}'s, and {calls[1]} of "
            f"{match.names[1]}'s."}


def _calls(rounds: Sequence[Round]) -> int:
    """Count the moves of player 1's that a new adaptive player foresees."""
    watcher, right = GAME.players[LEARNER](), 0
    for number, (move, other, _) in enumerate(rounds):
        forecast = watcher.forecast()
        right += number > 0 and max(forecast, key=forecast.get) == move
        watcher.learn(other, move)
    return right
