"""rps nim: a game of Nim."""


from rps.catalogue import GAMES
from rps.cli.options import ROWS_LIMIT, Parser, describe_who, opening
from rps.cli.play import suggest_next_opponent, two_players
from rps.console.screen import BOLD, paint, show
from rps.nim import Game
from rps.nim.rules import OPENING, check_opening
from rps.support.errors import UsageError

EPILOG = f"""\
{describe_who("nim")}
examples:
  rps nim                                    you can win, if you make no slip
  rps nim --rows 1,3,5,7 --second            another opening
  rps nim --player mybot.py --opponent random
"""


def run(arguments: list[str]) -> None:
    """Play one game."""
    parser = Parser("rps nim", "Play Nim. Take tallies from one row; "
                    "whoever takes the last tally loses.", EPILOG)
    parser.add_players(opponent="perfect")
    parser.flags.add_argument(
        "--rows", metavar="3,5,7", type=opening, default=OPENING,
        help=f"the tallies in each row, for up to {ROWS_LIMIT}")
    parser.flags.add_argument(
        "--second", action="store_true", help="let the opponent move first")
    options = parser.parse_game(arguments)
    whos = (options.player, options.opponent)
    if options.second:
        whos = (options.opponent, options.player)
    game_type = GAMES["nim"]
    try:
        rows = check_opening(options.rows)
    except ValueError as why:
        raise UsageError(f"--rows: {why}") from None
    with two_players(whos, game_type, options) as (p1, p2):
        game = Game(p1, p2, rows, seed=options.seed)
        game.console.is_coloured = True
        one, two = game.console.names.values()
        show(f"{paint('Nim', BOLD)}: {one} against {two}. Whoever takes the "
             "last tally loses.")
        if game.console.prompts:
            show("Type a row and how many to take (top 2, or 1 2), or hint, "
                 "undo, help or quit.")
        game.play_game()
    suggest_next_opponent(whos, game.winner, game_type)
