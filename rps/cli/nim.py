"""rps nim: a game of Nim."""

from argparse import ArgumentTypeError
from functools import partial

from rps.cli.options import Parser, describe_who, whole
from rps.cli.players import suggest_next_opponent, two_players
from rps.console.colour import BOLD, paint, paint_verdict
from rps.console.screen import show
from rps.games import kind_named
from rps.nim import Game
from rps.nim.rules import OPENING, check_opening

MOST_ROWS, LONGEST_ROW = 20, 1_000
ROWS_LIMIT = f"{MOST_ROWS} rows of {LONGEST_ROW:,}"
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
        "--rows", metavar="3,5,7", type=opening,
        default=OPENING, help="the tallies in each row, for "
        f"up to {ROWS_LIMIT}")
    parser.flags.add_argument(
        "--second", action="store_true",
        help="let the opponent move first")
    options = parser.parse_args(arguments)
    whos = (options.player, options.opponent)
    if options.second:
        whos = (options.opponent, options.player)
    kind = kind_named("nim")
    with two_players(whos, kind, options) as (p1, p2):
        game = Game(p1, p2, options.rows, seed=options.seed)
        game.commentator.highlight = partial(paint_verdict, game.prompts)
        one, two = game.commentator.names.values()
        show(f"{paint('Nim', BOLD)}: {one} against {two}. Whoever takes the "
             "last tally loses.")
        if game.prompts:
            show("Type a row and how many to take (top 2, or 1 2), or hint, "
                 "undo, help or quit.")
        game.play_game()
    suggest_next_opponent(whos, game.winner, kind)


def opening(text: str) -> tuple[int, ...]:
    """Read a Nim position such as 3,5,7."""
    rows = [whole(size) for size in text.replace(",", " ").split()]
    if len(rows) > MOST_ROWS or max(rows, default=0) > LONGEST_ROW:
        raise ArgumentTypeError(f"the limit is {ROWS_LIMIT} tallies")
    try:
        return check_opening(rows)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None
