"""The prompt for games that are played in rounds, such as the classic game.

It extends Prompt with the commands `summary`, `history`, `habits` and `why`.
"""

from collections.abc import Mapping

from rps.console.prompt import (
    DEFAULT_OPTIONS,
    ConsoleOptions,
    Prompt,
    seats_of_people,
)
from rps.console.screen import Output, columns
from rps.console.why import ExplanationCache
from rps.rules import CLASSIC, Rulebook
from rps.seats import AnyGame, name_players
from rps.summary import OTHER_SEAT, result, summarize
from rps.support.text import YOU

# If a game has more rules than this, the help shows one line for each move
# instead of one sentence for each rule.
MAX_RULE_SENTENCES = 12


class RoundPrompt(Prompt):
    """The prompt for one person, whose player number (1 or 2) is `seat`."""

    commands: Mapping[str, str] = {
        "summary": "your wins, losses, draws and best streak",
        "history": "every round so far",
        "habits": "how you are predictable",
        "why": "your opponent's last move, explained"}

    def __init__(self, game: AnyGame, seat: int, output: Output = print,
                 options: ConsoleOptions = DEFAULT_OPTIONS) -> None:
        super().__init__(output, options)
        self._game, self._seat = game, seat
        self._explanations: ExplanationCache | None = None

    def name(self) -> str:
        return name_players(self._game.p1, self._game.p2)[self._seat]

    def is_secret(self) -> bool:
        return self._has_two_people()

    def rules(self) -> str:
        return _rules_for_help(self._game.rulebook)

    def start_round(self) -> None:
        """Refresh the answer to `why`. Call this before either side moves."""
        self._opponent_explanations().start_round(len(self._game.rounds))

    def summary(self) -> str:
        totals = (f"{self._options.heading}"
                  f"{summarize(self._game.rounds, self._seat)}")
        if self.name() == YOU and not self._has_two_people():
            return totals
        return f"Summary for {self.name()}:\n{totals}"

    def history(self) -> str:
        if not self._game.rounds:
            return "No rounds have been played yet."
        width = 2 + max(map(len, [*self._game.rulebook.moves, "Opponent"]))
        lines = [f"Round  {'You':<{width}}{'Opponent':<{width}}Result"]
        for number, round_ in enumerate(self._game.rounds, start=1):
            mine, theirs = round_.move1, round_.move2
            if self._seat == 2:
                mine, theirs = theirs, mine
            lines.append(f"{number:>5}  {mine:<{width}}{theirs:<{width}}"
                         f"{result(round_, self._seat)}")
        return "\n".join(lines)

    def habits(self) -> str:
        from rps.stats.habits import describe_habits  # slow to load

        return self._options.heading + describe_habits(
            self._game.rounds, self._seat, self._game.rulebook, columns())

    def why(self) -> str:
        if self._has_two_people():
            return "Your opponent is a person: ask them."
        return self._opponent_explanations().latest()

    def _offered_commands(self) -> dict[str, str]:
        commands = super()._offered_commands()
        if not self._game.rulebook.has_rules_of(CLASSIC):
            # The habits command can analyse only the classic game.
            commands.pop("habits", None)
        return commands

    def _has_two_people(self) -> bool:
        return len(seats_of_people(self._game)) == 2

    def _opponent_explanations(self) -> ExplanationCache:
        game = self._game
        opponent = game.p2 if self._seat == 1 else game.p1
        if self._explanations is None or (
                self._explanations.bot is not opponent):
            name = name_players(game.p1, game.p2)[OTHER_SEAT[self._seat]]
            self._explanations = ExplanationCache(
                opponent, name, moves_first=self._seat == 2)
        return self._explanations


def who_beats_whom(rulebook: Rulebook) -> list[str]:
    """Return a line for each move, such as "rock beats scissors, lizard"."""
    lines = []
    for move in rulebook.moves:
        beaten = [each for each in rulebook.moves
                  if rulebook.beats(move, each)]
        lines.append(f"{move} beats {', '.join(beaten) or 'nothing'}")
    return lines


def _rules_for_help(rulebook: Rulebook) -> str:
    if len(rulebook.wins) > MAX_RULE_SENTENCES:
        return "\n".join(who_beats_whom(rulebook))
    return " ".join(f"{winner[0].upper()}{winner[1:]} {verb} {loser}."
                    for (winner, loser), verb in sorted(
                        rulebook.wins.items(),
                        key=lambda rule: rulebook.moves.index(rule[0][0])))
