"""rps rules: show which moves beat which in a game, and the best strategy."""

from itertools import combinations
from operator import ge, mul

from rps.catalogue import DEFAULT_GAME, choose_game
from rps.cli.options import Parser
from rps.console.round_prompt import who_beats_whom
from rps.console.screen import BOLD, paint, show
from rps.rules import Rulebook
from rps.rules_file.stored import moves_line
from rps.solver import best_mix, payoffs
from rps.support.text import either, width_of

MAX_BAR_COLUMNS = 30
MAX_DRAWS_LISTED = 10
EPILOG = """\
A file of rules has a way to win on each line, such as: well swallows rock
It may list its moves first, as in: moves: rock, well, magic wand

examples:
  rps rules spock
  rps rules well.txt
"""


def run(arguments: list[str]) -> None:
    """Print a game's rules, and how often to play each move."""
    parser = Parser("rps rules", "Show who beats whom, the mix of moves that "
                    "nobody can beat, and any move\nthat is never worth "
                    "playing.", EPILOG)
    parser.add("game GAME", "rps, spock, or a file of rules", nargs="?",
               default=DEFAULT_GAME)
    game_type = choose_game(parser.parse_args(arguments).game)
    rulebook = game_type.rulebook
    mix = best_mix(rulebook)
    show(paint(game_type.title, BOLD))
    # The user can paste these lines into a rules file. Use print(), because
    # show() would wrap long lines, which would make that file invalid.
    for line in [*moves_line(rulebook), *who_beats_whom(rulebook)]:
        print(f"  {line}")
    if draws := _describe_draws(rulebook):
        show(draws)
    show("\nThe best mix, which nobody can beat in the long run:")
    name_width = max(map(width_of, mix))
    for move, share in mix.items():
        bar = "#" * round(MAX_BAR_COLUMNS * share / max(mix.values()))
        padding = " " * (name_width - width_of(move))
        print(f"  {move}{padding} {share:>6.1%} {bar}".rstrip())
    print()
    explanations = _explain_unused_moves(rulebook, mix)
    for line in explanations or ["Every move is worth playing."]:
        show(line)


def _describe_draws(rulebook: Rulebook) -> str:
    """Return a sentence listing the pairs of different moves that draw.

    This helps the author of a rules file to notice a forgotten rule.
    """
    pairs = [f"{one} against {two}"
             for one, two in combinations(rulebook.moves, 2)
             if rulebook.judge(one, two).winner is None]
    if len(pairs) > MAX_DRAWS_LISTED:
        return "Any other pair of moves is a draw."
    if len(pairs) == 1:
        return f"No rule decides {pairs[0]}, so that is a draw."
    return f"No rule decides {either(pairs)}, so those draw." if pairs else ""


def _explain_unused_moves(rulebook: Rulebook,
                          mix: dict[str, float]) -> list[str]:
    """Return a line for each move that should never be played, saying why.

    `mix` gives the probability of each move in the best strategy.
    """
    rows = dict(zip(rulebook.moves, payoffs(rulebook)))
    lines = []
    for move in (each for each in mix if not mix[each]):
        better = [other for other in mix if rows[other] != rows[move]
                  and all(map(ge, rows[other], rows[move]))]
        if better:
            why = (f"{max(better, key=mix.__getitem__)} does at least as well "
                   "against every move, and better against some")
        else:
            loss = -100 * sum(map(mul, rows[move], mix.values()))
            why = (f"against the best mix it loses a net {loss:.3g} rounds in "
                   "100")
        lines.append(f"Never play {move}: {why}.")
    return lines
