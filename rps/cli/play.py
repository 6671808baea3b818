"""rps [play]: play Rock Paper Scissors, or a variant of it."""

import os
import sys
from argparse import Namespace
from contextlib import ExitStack, suppress
from functools import partial
from typing import TYPE_CHECKING

from rps import catalogue
from rps.catalogue import ADAPTIVE, CUSTOM, DEFAULT_GAME, GAMES, GameType
from rps.cli import opponents
from rps.cli.options import COMMANDS, Parser, describe_opponents
from rps.cli.requests import run_game_loop
from rps.console.commentary import Console
from rps.console.prompt import has_a_person, seats_of_people
from rps.console.round_prompt import who_beats_whom
from rps.console.screen import BOLD, columns, fits_on_screen, paint, show
from rps.console.spellings import as_a_command, shortcuts
from rps.game import Game
from rps.match import Ending, Match
from rps.rules import Round
from rps.savefile.saving_game import SavingGame
from rps.support.advice import command_line, rps_command
from rps.support.errors import UserError
from rps.support.text import YOU, counted, either, one_line

if TYPE_CHECKING:
    from rps.console.wrappers import SealedPlayer
    from rps.savefile.resume import Saver
    from rps.savefile.saved_game import SavedGame

# Suggest a harder opponent once the person is this many wins ahead.
CLEAR_LEAD_ROUNDS = 3
MAX_MOVES_IN_WARNING = 6
# The number of lines needed for the title, the instructions and the first
# prompt. The table of rules is shown only if it fits on the screen with them.
MAX_GREETING_LINES = 6


def run(arguments: list[str], name: str = DEFAULT_GAME) -> None:
    """Play the game called `name`, and any more that the user asks for."""
    options = _parse(arguments, GAMES[name])
    game_type = catalogue.choose_game(options.game)
    run_game_loop(partial(_play, game_type, options), game_type, options,
                  Ending(options.rounds, options.best_of, options.lead))


def _play(game_type: GameType, options: Namespace, ending: Ending,
          is_first: bool, can_repeat: bool) -> Game:
    """Play one game, and return it once it has ended."""
    specs, rulebook = (options.player, options.opponent), game_type.rulebook
    seated = opponents.two_players(specs, game_type, options, ending.rounds)
    with seated as players, ExitStack() as stack:
        game = TypedGame(*players, seed=options.seed, rulebook=rulebook)
        display = opponents.console_options(game, game_type, can_repeat)
        display = display._replace(is_quiet=options.quiet)
        greet(game, game_type, ending, is_first,
              _suggestions(game_type, options) if display.opponents else "")
        if can_repeat and not ending.is_set():
            show("Play on, or type again to repeat the last match, or quit.")
        saved = None
        if options.save is not None:
            saved = _resume(options.save, game, game_type, options)
            stack.callback(saved.close)
            display = display._replace(
                is_resumed=bool(game.rounds),
                has_other_opponents=saved.has_other_opponents)
        game.console = Console(game, options=display)
        if options.explain or options.sealed:
            # This must come after _resume(), which replays the saved rounds to
            # the bots. Otherwise --explain would comment on each old round.
            _wrap_bots(game, options)
        if sys.stdout.isatty() and not options.quiet:
            game.watchers.append(HarderOpponentOffer(game_type, options))
        game.play_match(Match(game, ending, has_a_person(game),
                              starts_at_zero=display.has_other_opponents))
    if options.quiet and game.rounds:
        _show_statistics(game, saved, display.heading)
    return game


class TypedGame(SavingGame):
    """A game that is played by typing, with support for --sealed.

    With --sealed, the bot chooses its move at the start of each round and
    shows a hash of that move, to prove that it chose before the person did.
    `self.sealed` is that bot, or None if --sealed was not given.
    """

    sealed: "SealedPlayer | None" = None

    def play_round(self) -> Round:
        if self.sealed is not None:
            self.sealed.seal()
        return super().play_round()


class HarderOpponentOffer:
    """Suggests a harder opponent when the person is clearly winning.

    The game calls this after each round. The suggestion is made only once.
    """

    def __init__(self, game_type: GameType, options: Namespace) -> None:
        self._offer = opponents.harder_opponent(game_type, options)
        self._seat = 1 if options.player == "human" else 2
        self._lead = 0

    def __call__(self, game: Game, round_: Round) -> None:
        if round_.winner:
            self._lead += 1 if round_.winner == self._seat else -1
        if self._offer and self._lead == CLEAR_LEAD_ROUNDS:
            show(f"  For a harder game, type: opponent {self._offer}")
            self._offer = ""


def _resume(path: str, game: SavingGame, game_type: GameType,
            options: Namespace) -> "Saver":
    """Resume `game` from the file at `path`, and save new rounds there.

    Raise UserError if the file cannot be used. If the file seems to have been
    saved under different rules, the error also says how to resume it.
    """
    # Import lazily, to keep start-up fast.
    from rps.savefile.resume import Saver
    from rps.savefile.saved_game import SavedGame
    from rps.savefile.table import OtherRules

    opponent, name = options.opponent, game.console.names[2]
    is_a_named_person = opponent == "human" and name != YOU
    if opponent not in game_type.players or is_a_named_person:
        opponent = catalogue.name_for_records(name)
    try:
        saved = Saver(path, game, opponent, options.seed)
    except UserError as error:
        advice = ""
        if isinstance(error, OtherRules) and game_type.name == CUSTOM:
            advice = ("\nIt may have been saved under other rules. Play by "
                      "those, or save this game in a new file.")
        with suppress(UserError):
            other = catalogue.game_of(SavedGame(
                path, catalogue.largest_game().rulebook).read().rounds)
            if other and len(other.moves) > len(game.rulebook.moves):
                advice = (f"\nThis is a game of {other.title}: "
                          + rps_command(other.name, "--save", path))
        raise UserError(f"{error}{advice}") from None
    warn_of_new_moves(saved.file, game.rounds, game_type)
    return saved


def warn_of_new_moves(file: "SavedGame", rounds: list[Round],
                      game_type: GameType) -> None:
    """Warn if playing on could make `file` unusable for its original game.

    For example, `rps spock` can resume a Rock Paper Scissors file. But once
    someone plays lizard, plain `rps` can no longer resume that file.
    """
    played = {move for round_ in set(rounds) for move in round_[:2]}
    new = [move for move in game_type.moves if move not in played]
    if not (played and new) or file.has_had_these_moves():
        return
    path = file.name
    so_far = catalogue.game_of(rounds)
    if so_far and len(so_far.moves) < len(game_type.moves):
        show(one_line(f"Warning: so far {path} has only the moves of "
                      f"{so_far.title}. Once another move is played, "
                      f"only {command_line('rps', *game_type.command_words)} "
                      "can resume it. To keep it as it is, quit now."))
    elif game_type.name == CUSTOM:
        if len(new) > MAX_MOVES_IN_WARNING:
            listed = MAX_MOVES_IN_WARNING - 1
            new[listed:] = [f"{len(new) - listed} other moves"]
        show(one_line(f"Warning: so far {path} has no round with "
                      f"{either(new)}. If it was saved under rules with fewer "
                      "moves, those rules cannot resume it once a new move is "
                      "played. To keep it as it is, quit now."))


def _wrap_bots(game: TypedGame, options: Namespace) -> None:
    """Wrap each bot to apply the --sealed and --explain options."""
    # Import lazily, to keep start-up fast.
    from rps.console.wrappers import ExplainingPlayer, SealedPlayer

    players, names = {1: game.p1, 2: game.p2}, game.console.names
    for seat in players.keys() - seats_of_people(game):
        if options.sealed:
            players[seat] = game.sealed = SealedPlayer(players[seat],
                                                       names[seat])
            game.watchers.append(game.sealed.open)
        if options.explain:
            players[seat] = ExplainingPlayer(players[seat], names[seat])
    game.p1, game.p2 = players.values()


def _command_for(game: str) -> str:
    """Return the shell command that plays `game`, such as "rps spock"."""
    return "rps" if game == DEFAULT_GAME else f"rps {game}"


def _introduction(game_type: GameType) -> str:
    """Return the start of the help text, which lists the other commands."""
    commands = {_command_for(name): f"play {each.title}"
                for name, each in GAMES.items() if each is not game_type}
    commands |= {f"rps {name} {arguments}": purpose
                 for name, (arguments, purpose) in COMMANDS.items() if purpose}
    return "\n".join([
        f"Play {game_type.title}. No option is needed.",
        "At the prompt, type a move, or summary, help or quit.",
        (f"For example: {_command_for(game_type.name)} --opponent cycle "
         "--best-of 5 --save me.csv"),
        "\nother commands, each with its own --help:",
        *(f"  {words:<22}{purpose}" for words, purpose in commands.items())])


def _parse(arguments: list[str], game_type: GameType) -> Namespace:
    parser = Parser(_command_for(game_type.name), _introduction(game_type),
                    describe_opponents(game_type.name))
    parser.usage = "%(prog)s [OPTION ...]"
    parser.add_players(opponent="random")
    parser.add_game(game_type.name, has_nim=False)
    parser.add_endings()
    parser.add("--save FILE",
               "keep every round in a CSV file, and resume from it")
    parser.add("--explain", "after each round, show why the program moved")
    parser.add("--sealed", "the program commits to each move first, by a hash")
    parser.add("--quiet", "show no rounds, and end with the statistics")
    options = parser.parse_game(arguments)
    parser.check_endings(options)
    if game_type.name not in (DEFAULT_GAME, options.game):
        parser.error(f"give either {game_type.name} or --game, and not both")
    try:
        _check_conflicts(options)
    except ValueError as error:
        parser.error(str(error))
    if options.save and not os.path.basename(options.save):
        raise UserError(f"{options.save} is a folder, not a file")
    return options


def _check_conflicts(options: Namespace) -> None:
    """Raise ValueError if the options conflict with each other."""
    people = [options.player, options.opponent].count("human")
    if options.sealed and people != 1:
        raise ValueError("--sealed is for a person against a program")
    if options.explain and people == 2:
        raise ValueError("--explain is for a game with a program in it")
    if options.explain and options.quiet:
        raise ValueError("--explain speaks after each round, and --quiet "
                         "shows no rounds: give one of them")


def greet(game: Game, game_type: GameType, ending: Ending, is_first: bool,
          suggestions: str = "") -> None:
    """Announce the players and the length of the match.

    Before the first game (`is_first`), also explain what to type, and then
    show `suggestions`, which is a sentence about other things to play.
    """
    name1, name2 = game.console.names.values()
    length = ""
    if ending.rounds:
        length = f", for {counted(ending.rounds, 'round')}"
    elif ending.best_of:
        length = f", best of {ending.best_of}"
    elif ending.lead:
        length = f", to a lead of {ending.lead}"
    show(f"{paint(game_type.title, BOLD)}: {name1} against {name2}{length}.")
    if game_type.name == CUSTOM and is_first:
        table = [f"  {line}" for line in who_beats_whom(game.rulebook)]
        if fits_on_screen(table + [""] * MAX_GREETING_LINES):
            show("\n".join(table))
    if not (has_a_person(game) and is_first):
        return
    summary, quit_, help_ = (as_a_command(word, game.rulebook.moves)
                             for word in ("summary", "quit", "help"))
    show(f"Type {either(game.rulebook.moves)} ({shortcuts(game.rulebook)}), "
         f"{summary} for the score, or {quit_} to stop.")
    show(f"Type {help_} for more.{suggestions}")


def _suggestions(game_type: GameType, options: Namespace) -> str:
    """Return a sentence that suggests other things to play."""
    puzzle, campaign = (as_a_command(word, game_type.moves)
                        for word in ("puzzle", "campaign"))
    opponent = "opponent"
    if options.opponent != ADAPTIVE:
        opponent += f" {ADAPTIVE}, which learns"
    return f" Try {puzzle}, {campaign}, or {opponent}."


def _show_statistics(game: Game, saved: "Saver | None",
                     heading: str) -> None:
    # Import lazily, to keep start-up fast.
    from rps.stats.overview import describe_game

    name = game.console.names[1]
    show("" if name == YOU else f"\nAs {name} sees it:")
    show(heading + describe_game(
        game.rounds, saved.opponents if saved else (), game.rulebook,
        columns()))
