"""rps nim: a game of Nim."""

from functools import partial

from rps.cli.options import ROWS_LIMIT, Parser, describe_who, opening
from rps.cli.seating import seat
from rps.console.colour import BOLD, paint, paint_verdict
from rps.nim import Game
from rps.nim.rules import OPENING
from rps.seats import name_players

EPILOG = f"""\
{describe_who("nim")}
examples:
  rps nim                                    you can win, if you make no slip
  rps nim --rows 1,3,5,7 --second            another opening
  rps nim --player mybot.py --opponent random
"""


def run(arguments: list[str]) -> None:
    """Play one game."""
    parser = Parser("nim", "Play Nim. Take tallies from one row; whoever "
                    "takes the last tally loses.", EPILOG)
    parser.add_seats(opponent="perfect")
    parser.add_argument("--rows", metavar="3,5,7", type=opening,
                        default=OPENING, help="the tallies in each row, for "
                        f"up to {ROWS_LIMIT}")
    parser.add_argument("--second", action="store_true",
                        help="let the opponent move first")
    options = parser.parse_args(arguments)
    whos = (options.player, options.opponent)
    if options.second:
        whos = (options.opponent, options.player)
    with seat(whos, "nim", options.seed, options.time) as (p1, p2):
        one, two = name_players(p1, p2).values()
        print(f"{paint('Nim', BOLD)}: {one} against {two}. Whoever takes the "
              "last tally loses.")
        if "human" in whos:
            print("Type a row and how many to take (top 2, or 1 2), or hint, "
                  "help or quit.")
        game = Game(p1, p2, options.rows, seed=options.seed)
        game.commentator.highlight = partial(paint_verdict, game.prompts)
        game.play_game()
