"""rps nim: play a game of Nim."""

from argparse import Namespace

from rps.catalogue import GAMES
from rps.cli import opponents
from rps.cli.options import (
    NIM_LIMIT_TEXT,
    Parser,
    describe_opponents,
    nim_rows,
)
from rps.cli.requests import run_game_loop
from rps.console.prompt import seats_of_people
from rps.console.screen import BOLD, paint, show
from rps.match import Ending
from rps.nim import Game
from rps.nim.commentary import NimConsole
from rps.nim.rules import OPENING, check_opening
from rps.support.errors import UsageError

EPILOG = f"""\
{describe_opponents("nim")}
examples:
  rps nim                                    you can win, if you make no slip
  rps nim --rows 1,3,5,7 --second            another opening
  rps nim --player mybot.py --opponent random
"""


def run(arguments: list[str]) -> None:
    """Play Nim, and then any further games that the user asks for."""
    parser = Parser("rps nim", "Play Nim. Take tallies from one row; "
                    "whoever takes the last tally loses.", EPILOG)
    parser.add_players(opponent="perfect")
    parser.add("--rows 3,5,7", "the tallies in each row, for up to "
               + NIM_LIMIT_TEXT, type=nim_rows, default=OPENING)
    parser.add("--second", "let the opponent move first")
    options = parser.parse_game(arguments)
    try:
        options.rows = check_opening(options.rows)
    except ValueError as error:
        raise UsageError(f"--rows: {error}") from None
    run_game_loop(lambda *_: _play(options), GAMES["nim"], options, Ending())


def _play(options: Namespace) -> Game:
    specs = (options.player, options.opponent)
    if options.second:
        specs = (options.opponent, options.player)
    with opponents.two_players(specs, GAMES["nim"], options) as (p1, p2):
        if options.second and specs == ("human", "human"):
            # With `--name Al Bo --second`, Bo should move first. Al is p1 at
            # this point, so swap the players.
            p1, p2 = p2, p1
        game = Game(p1, p2, options.rows, seed=options.seed)
        game.console = NimConsole(game, options=opponents.console_options(
            game, GAMES["nim"], can_repeat=True))
        name1, name2 = game.console.names.values()
        show(f"{paint('Nim', BOLD)}: {name1} against {name2}. Whoever takes "
             "the last tally loses.")
        if seats_of_people(game):
            show("Type a row and how many to take (top 2, or 1 2), or hint, "
                 "undo, help or quit.")
        game.play_game()
    return game
