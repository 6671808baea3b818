"""rps campaign: work out the secret rules of seven opponents in turn."""

import sys
from argparse import Namespace
from contextlib import ExitStack
from typing import Any

from rps.campaign.ladder import Campaign
from rps.campaign.match_runner import MatchRunner
from rps.campaign.match_state import STREAK, Opponent
from rps.campaign.saved_rounds import SavedRounds
from rps.cli.options import Parser
from rps.console.commentary import Console
from rps.console.prompt import ConsoleOptions, Quit
from rps.console.round_prompt import RoundPrompt
from rps.console.screen import BOLD, GREEN, paint, show
from rps.game import Game
from rps.players import HumanPlayer
from rps.savefile.data_folder import default_file
from rps.summary import result
from rps.support.advice import rps_command

INTRODUCTION = (
    "Each opponent plays by a secret rule. Work it out, and win "
    f"{STREAK} rounds in a row to crack it.\n"
    "Type rock, paper or scissors (r, p, s), or history, hint, next, help or "
    "quit.")


class SkipOpponent(Quit):
    """Raised when the user types `next` to move on to another opponent."""


def run(arguments: list[str]) -> bool:
    """Play the campaign. Return True if completed, False if the user quits."""
    options = _parse(arguments)
    is_piped = not (sys.stdin.isatty() and sys.stdout.isatty())
    if options.save or options.no_save or (is_piped and not options.restart):
        history = SavedRounds(options.save)
    else:
        history = SavedRounds(str(default_file()), make_folder=True)
    try:
        campaign = Campaign(history, typed=None)
        if options.restart:
            campaign.restart()
        return TypedCampaign(campaign, options).play()
    finally:
        show(history.close())


class TypedCampaign:
    """Plays the campaign's matches at a text prompt.

    Unlike the arcade, this prints plain lines and never redraws the screen.
    """

    def __init__(self, campaign: Campaign, options: Namespace) -> None:
        self.campaign, self._options = campaign, options
        self._last_status_shown = ""

    def play(self) -> bool:
        """Play until every opponent is beaten, and return True.

        Return False if the user quits first.
        """
        campaign = self.campaign
        if opponent := campaign.unbeaten:
            show(f"{paint('The campaign', BOLD)}\n{INTRODUCTION}")
        while opponent and campaign.unbeaten:
            try:
                if self._play_match(opponent):
                    opponent = campaign.unbeaten
            except SkipOpponent:
                opponent = campaign.skip(opponent)
            except Quit:
                show(f"\nYour run so far:\n{campaign.describe_run()}")
                return False
        save = ["--save", self._options.save] if self._options.save else []
        show(f"\n{paint('The campaign is complete!', GREEN)}\n"
             f"{campaign.describe_run()}\nTo start it again: "
             + rps_command("campaign", "--restart", *save))
        return True

    def _play_match(self, opponent: Opponent) -> bool:
        """Play one match, and return True if the user beat the opponent."""
        campaign = self.campaign
        self.match = campaign.new_match(opponent)
        name = self.match.names[1]
        title = (f"Opponent {campaign.ladder.index(opponent) + 1} of "
                 f"{len(campaign.ladder)}: {name}")
        show(f"\n{paint(title, BOLD)}, for up to {self.match.length} rounds.")
        if opponent.is_the_last_step:
            show(campaign.opening(opponent))
        with ExitStack() as stack:
            player = MatchRunner(campaign, self.match, HumanPlayer(), None,
                                 stack)
            self._add_console(player.game, name)
            while not self.match.is_over:
                self._report_save_problem()
                if self.match.slip:
                    show(self.prediction_message())
                self.match = player.play_round(self.match)
        campaign.award(self.match)
        if self.match.is_cracked:
            show(f"\n{paint('Cracked!', GREEN)} "
                 + " ".join(campaign.revelation(self.match).values()))
        else:
            show(f"\nNot cracked yet: {STREAK} in a row is now out of reach. "
                 "Here is another try. If you are stuck, type hint.")
        return self.match.is_cracked

    def prediction_message(self) -> str:
        """Return the line in which the opponent predicts the user's move."""
        return paint(f'It lets slip: "I expect {self.match.slip}!"', BOLD)

    def _add_console(self, game: Game, name: str) -> None:
        opponent: Any = game.p2
        opponent.name = name
        game.console = Console(
            game,
            options=ConsoleOptions(is_coloured=True, streak_needed=STREAK),
            prompt=CampaignPrompt(game, self))

    def _report_save_problem(self) -> None:
        """Report a problem with the saved game, unless it was just shown."""
        history = self.campaign.history
        if history.is_in_trouble and history.status != self._last_status_shown:
            self._last_status_shown = history.status
            show(history.status)


class CampaignPrompt(RoundPrompt):
    """The move prompt for the campaign.

    It adds the `hint` and `next` commands. Its `why` command refuses to
    answer, because the answer would reveal the opponent's secret rule.
    """

    def __init__(self, game: Game, runner: TypedCampaign) -> None:
        super().__init__(game, seat=1)
        self._runner, self._campaign = runner, runner.campaign
        self.commands = {
            "history": "every round of this match",
            "hint": "a clue to this opponent's rule",
            "summary": "your score in this match, and whom you have cracked",
            "next": "leave this opponent for later",
            "why": "ask your opponent, who will not tell"}

    def history(self) -> str:
        """List the rounds. The final opponent's predictions are shown too."""
        match = self._runner.match
        if not (match.reveals and match.opponent.is_the_last_step):
            return super().history()
        return "\n".join([
            "Round  It expected  You       It        Result",
            *(f"{number:>5}  {each.slip or '-':<13}{each.round_.move1:<10}"
              f"{each.round_.move2:<10}{result(each.round_, 1)}"
              for number, each in enumerate(match.reveals, start=1)),
            *([self._runner.prediction_message()] if match.slip else [])])

    def hint(self) -> str:
        match = self._runner.match
        self._campaign.take_hint(match.opponent.name)
        return self._campaign.hints_taken(match)

    def summary(self) -> str:
        return f"{super().summary()}\n\n{self._campaign.describe_run()}"

    def next(self) -> str:
        opponent = self._runner.match.opponent
        if self._campaign.skip(opponent) is opponent:
            return "This is the only opponent left."
        raise SkipOpponent

    def why(self) -> str:
        return "That would be telling. Try hint."


def _parse(arguments: list[str]) -> Namespace:
    parser = Parser("rps campaign", "Work out each opponent's secret rule. "
                    "Your progress is shared with rps arcade.", "")
    parser.add_restart()
    parser.add_save_options("every round in this CSV file")
    options = parser.parse_args(arguments)
    if options.save and options.no_save:
        parser.error("--save is not allowed with --no-save")
    return options
