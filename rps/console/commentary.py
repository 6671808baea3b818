"""Everything that a game says."""

import sys
from collections.abc import Callable, Mapping
from typing import Any

from rps.console.prompt import Prompt, RoundPrompt, is_human, seats_of_people
from rps.console.screen import (
    BOLD,
    GREEN,
    RED,
    YELLOW,
    Output,
    columns,
    has_symbols,
    paint,
    tell,
)
from rps.match import Match, Score
from rps.rules import Round, Rulebook
from rps.seats import name_players
from rps.summary import OTHER_SEAT, summarize
from rps.support.text import YOU, does, width_of

SHORTEST_STREAK = 3  # that is worth a mention
# Terminals differ on how wide the scissors are, so they get a spare space.
SYMBOLS = {"rock": "✊", "paper": "✋", "scissors": "✌\ufe0f ", "lizard": "🦎",
           "spock": "🖖"}


class BaseConsole:
    """What every game's console does. `names` are the players', by seat."""

    prompts: Mapping[int, Prompt]  # by seat, for each person
    is_coloured = False

    def __init__(self, names: dict[int, str], output: Output | bool) -> None:
        self.names = names
        if isinstance(output, bool):
            output = print if output else None
        self.output: Output = output

    def prepare_prompts(self, p1: Any, p2: Any) -> None:
        """Give each person this game's prompt: they may be in others too."""
        for seat, player in ((1, p1), (2, p2)):
            if seat in self.prompts and is_human(type(player)):
                player.move_prompt = self.prompts[seat]

    def next_opponent(self) -> str:
        """Name the opponent that a person has left this game for, if any."""
        return next((prompt.parting for prompt in self.prompts.values()
                     if prompt.parting in prompt.opponents), "")

    def say(self, commentary: str) -> None:
        if self.output is not None:
            tell(self.output, commentary)

    def announce_winner(self, seat: int) -> None:
        verdict = f"{does(self.names[seat], 'win')} the game!"
        self.say(self._coloured(verdict, seat))

    def _coloured(self, verdict: str, winner: int | None) -> str:
        if not self.is_coloured:
            return verdict
        if winner is None:
            return paint(verdict, YELLOW)
        if len(self.prompts) != 1:  # nobody's side to take
            return paint(verdict, BOLD)
        return paint(verdict, GREEN if winner in self.prompts else RED)


class Console(BaseConsole):
    """Speaks for a game of `rounds`, between `p1` and `p2`."""

    prompts: dict[int, RoundPrompt]
    heading = ""  # for totals, if they cover a whole saved game
    is_quiet = False  # whether the command shows player 1's summary itself
    was_left = False  # whether somebody has quit a match
    # If to leave a match is to lose it, this gives the seat that has left.
    who_left: Callable[[], int] | None = None
    _against_others = 0  # the rounds of a saved game that no match may claim
    _last_winner: int | None = None
    _streak = 0  # how many rounds running have gone that way

    def __init__(self, p1: object, p2: object, rulebook: Rulebook,
                 rounds: list[Round], output: Output | bool) -> None:
        super().__init__(name_players(p1, p2), output)
        self._rulebook, self._rounds = rulebook, rounds
        self._score = self._whole_score = Score(rounds)
        people = seats_of_people(p1, p2)
        self.prompts = {seat: RoundPrompt(seat, self.names, len(people) == 2,
                                          rulebook, rounds, self.output)
                        for seat in people}
        self.has_a_person = bool(people)
        self.shows_rounds = self.output is not None
        self.before_moves: list[Callable[[], object]] = []  # each is called
        # Each is called before a round is shown, so as to save it first.
        self.before_showing: list[Callable[[], object]] = []

    def get_ready(self, p1: Any, p2: Any) -> None:
        """Prepare for a round in which a person plays."""
        self.prepare_prompts(p1, p2)
        players = {1: p1, 2: p2}
        for seat, prompt in self.prompts.items():
            prompt.reasons.take_note(players[OTHER_SEAT[seat]],
                                     len(self._rounds))
        for prepare in self.before_moves:
            prepare()

    def use_prompt(self, seat: int, prompt: RoundPrompt) -> None:
        """Give a person a prompt that has other commands."""
        self.prompts[seat] = prompt

    def resume(self, has_other_opponents: bool) -> None:
        """Hear that the rounds so far have come from a saved game."""
        self._against_others = len(self._rounds) if has_other_opponents else 0
        self.heading = "In the whole file, with its earlier games:\n"
        for prompt in self.prompts.values():
            prompt.heading = self.heading

    def follow(self, match: Match) -> None:
        """Give this match's score with each round, until its result."""
        if self._against_others and not match.has_an_ending:
            match.score = Score(self._rounds, self._against_others)
        self._score = match.score

    def announce_round(self, round_: Round) -> None:
        for save in self.before_showing:
            save()
        score, whole_score = self._score.now(), self._whole_score.now()
        names, winner = self.names, round_.winner
        verdict = does(names[winner], "win") if winner else "Draw"
        one, two, _ = round_
        if self.output is print and has_symbols() and (
                SYMBOLS.keys() >= set(self._rulebook.moves)):
            self.say(f"Round {len(self._rounds)}: {names[1]} {SYMBOLS[one]} "
                     f"vs {SYMBOLS[two]} {names[2]}")
        else:
            self._say_in_halves(
                f"Round {len(self._rounds)}: {does(names[1], 'play')} {one},",
                f" {does(names[2], 'play')} {two}.")
        self._say_in_halves(
            f"  {self._coloured(verdict, winner)}: "
            f"{reason(round_, self._rulebook)}.",
            f"  Score: {self.tally(score)}{self._which(score, whole_score)}")
        if self._is_on_terminal():
            self._announce_streak(winner)

    def announce_quit(self, match: Match) -> None:
        self.was_left = True
        if not self._rounds:
            return
        for seat in self.prompts or [1]:
            if seat == 2 or not self.is_quiet:
                self.say(self._summary(seat))
        if match.has_an_ending and not self.who_left:
            self.say("The match was left early, so its score so far decides.")

    def announce_result(self, match: Match,
                        on_a_new_line: bool = False) -> None:
        score, whole_score = match.score.now(), self._whole_score.now()
        winner, stalemate = match.winner, match.stalemate
        self._score = self._whole_score
        if on_a_new_line:
            self.say("")
        if not self._rounds:
            if not self.next_opponent():
                self.say("Goodbye!")
            return
        if stalemate:
            self.say(f"Stopped at the limit of {stalemate:,} rounds: these "
                     "players may never settle it.")
        if score != whole_score:
            title = "Whole file" if self.heading else "With the earlier rounds"
            others = "all opponents" if self._against_others else ""
            self.say(f"{title}: {self.tally(whole_score, others)}")
        self.say(f"Final score: {self.tally(score)}"
                 f"{self._which(score, whole_score)}")
        if self.who_left and match.has_an_ending and not match.is_over():
            winner = OTHER_SEAT[seat := self.who_left()]
            self.say(f"{does(self.names[seat], 'forfeit')} the match, by "
                     "leaving before its end.")
        if winner is None:
            self.say("The game is a tie.")
        else:
            self.announce_winner(winner)

    def print_summary(self, seat: int) -> None:
        tell(self.output, self._summary(seat))

    def tally(self, score: tuple[int, int], opponent: str = "") -> str:
        """Return "You 1, cycle 2", but "Player 1: 1, Player 2: 2"."""
        names = self.names[1], opponent or self.names[2]
        return ", ".join(
            f"{name}: {wins}" if name[-1:].isdigit() else f"{name} {wins}"
            for name, wins in zip(names, score))

    def _which(self, score: tuple[int, int], whole: tuple[int, int]) -> str:
        return " (this game)" if self.heading and score != whole else ""

    def _summary(self, seat: int) -> str:
        if seat in self.prompts:
            return self.prompts[seat].summary()
        totals = f"{self.heading}{summarize(self._rounds, seat)}"
        if seat == 1 and not self.prompts:
            return totals
        return f"Summary for {self.names[seat]}:\n{totals}"

    def _is_on_terminal(self) -> bool:
        return self.output is print and sys.stdout.isatty()

    def _say_in_halves(self, start: str, end: str) -> None:
        """Say one line, or two if the terminal is too narrow for it."""
        if self._is_on_terminal() and width_of(start + end) > columns():
            end = f"\n  {end.lstrip()}"
        self.say(start + end)

    def _announce_streak(self, winner: int | None) -> None:
        self._streak = self._streak + 1 if winner == self._last_winner else 1
        self._last_winner = winner
        if winner and self._streak >= SHORTEST_STREAK:
            name = self.names[winner]
            self.say(f"  Streak: {self._streak} in a row for "
                     f"{'you' if name == YOU else name}.")


def reason(round_: Round, rulebook: Rulebook) -> str:
    """Say why a round was won, such as "paper covers rock"."""
    one, two, winner = round_
    if winner is None:
        return f"{one} against {two}"
    if winner == 2:
        one, two = two, one
    return f"{one} {rulebook.wins[one, two]} {two}"
