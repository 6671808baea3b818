"""rps arcade: Rock Paper Scissors on a full screen."""

from argparse import Namespace

from rps.cli.options import Parser, describe_who
from rps.errors import Refusal


def run(arguments: list[str]) -> None:
    """Play until the person quits."""
    _parse(arguments)
    raise Refusal("the arcade is not open yet. For the typed game, run: rps")


def _parse(arguments: list[str]) -> Namespace:
    parser = Parser("rps arcade", "Play Rock Paper Scissors on a full screen, "
                    "with one key a move.", describe_who(human=False))
    parser.add_argument("--opponent", metavar="WHO",
                        help="whom to play first (default: your place on "
                        "the ladder)")
    saving = parser.add_mutually_exclusive_group()
    saving.add_argument("--save", metavar="FILE",
                        help="keep every round in this CSV file, and not in "
                        "your data folder")
    saving.add_argument("--no-save", action="store_true",
                        help="read and write no file")
    parser.add_seed("the same seed and keys give the same matches")
    return parser.parse_args(arguments)
