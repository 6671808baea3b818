"""Which game a saved game is. Its file does not say, but its moves may."""

from collections.abc import Iterable
from contextlib import suppress

from rps.advice import rps_command
from rps.console.screen import show
from rps.console.text import one_line
from rps.errors import Refusal
from rps.game import Game
from rps.games import KINDS, kind_named
from rps.games.kind import Kind
from rps.rules import Round
from rps.savefile import SaveFile, read_saved_game
from rps.savefile.table import Table


def read_any_game(path: str) -> Table:
    """Read a file as the largest game, which has the moves of all others."""
    return read_saved_game(path, _kinds()[-1].game.rulebook)


def kind_of(rounds: Iterable[Round]) -> Kind:
    """Return the smallest game that has every move of `rounds`."""
    played = {move for round_ in set(rounds) for move in round_[:2]}
    return next(kind for kind in _kinds()
                if played.issubset(kind.game.rulebook.moves))


def resume(path: str, game: Game, seed: int | None) -> SaveFile:
    """Save `game` at `path`, with a word if that holds another game."""
    try:
        saved = SaveFile(path, game, seed)
    except Refusal as refusal:
        raise Refusal(f"{refusal}{_its_own_command(path, game)}") from None
    kind = kind_of(saved.rounds)
    if saved.rounds and kind.game.rulebook is not game.rulebook:
        show(one_line(f"Warning: so far {path} has only the moves of "
                      f"{kind.title}. After any other, that game cannot "
                      "resume it. To keep it as it is, quit now."))
    return saved


def _its_own_command(path: str, game: Game) -> str:
    with suppress(Refusal):
        kind = kind_of(read_any_game(path).rounds)
        if len(kind.game.rulebook.moves) > len(game.rulebook.moves):
            return (f"\nThis is a game of {kind.title}: "
                    + rps_command(kind.name, "--save", path))
    return ""


def _kinds() -> list[Kind]:
    """List the games that can be saved, fewest moves first."""
    kinds = [kind for kind in map(kind_named, KINDS)
             if hasattr(kind.game, "rulebook")]
    return sorted(kinds, key=lambda kind: len(kind.game.rulebook.moves))
