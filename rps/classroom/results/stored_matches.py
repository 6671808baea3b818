"""Looking up a match in a results folder, without changing the folder."""

import os
import zlib
from base64 import b64decode
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from rps.bots.folders import JOURNAL
from rps.bots.games import bot_game
from rps.bots.games.base import Replay
from rps.classroom.play.bot_match import Key, MatchResult, keeps_moves
from rps.classroom.results.gradebook import last_graded
from rps.classroom.results.journal import MOVES, Journal, Results, read_lines
from rps.support.errors import UsageError, UserError
from rps.support.text import brief, escape_formula, folded, one_line

MAX_SUGGESTIONS = 5
MAX_MATCH_BYTES = 2**26  # the limit on a match's decompressed moves


class Recording(NamedTuple):
    """A stored match, from the point of view of the first bot in `names`."""

    names: tuple[str, str]
    number: int
    result: MatchResult
    replay: Replay


class StoredMatches:
    """Reads the matches in `folder`, even while a tournament is running."""

    def __init__(self, folder: str) -> None:
        self._folder = Path(os.path.expanduser(folder))
        path = self._folder / JOURNAL
        if not os.path.isfile(path):
            raise UsageError(f"{brief(folder, 200)} is not a tournament's "
                             f"--out folder: it has no {JOURNAL}")
        stored = Journal(path)
        self._results = stored.results
        if not self._results:
            raise UserError(f"{path} holds no matches yet")
        game = str(stored.settings["game"])
        try:
            self.game_type = bot_game(game)
        except ValueError:
            raise UserError(f"{path} is of an unknown game, {brief(game)}"
                            ) from None

    def recording(self, first: str, second: str) -> Recording:
        """Return the match to show for two bots or students.

        Choose their earliest match that ended in a fault. If no match did,
        choose their first match.
        """
        names = self._find_bot_name(first), self._find_bot_name(second)
        pairing = " and ".join(map(one_line, names))
        results = {key: result for key, result in self._results.items()
                   if key[:2] in (names, names[::-1])
                   and keeps_moves(key[2], result.fault)}
        if not results:
            raise UserError(f"{pairing} have not played each other. A bot "
                            "that fails plays no more, and with --against, "
                            "entrants play only the field."
                            + self._failures_of(names))
        path = self._folder / MOVES
        current = _read_moves(path, results)
        if not current:
            raise UserError(f"what {pairing} played no longer counts: one has "
                            "changed or left, and they have not met since")
        key = min(current, key=lambda key: (not results[key].fault, key[2]))
        if not current[key]:
            raise UserError(f"{path} lacks the moves of {pairing}. To get "
                            "them, repeat the tournament's seed in a new "
                            "folder.")
        seat = 1 if key[0] == names[0] else 2
        try:
            replay = self.game_type.replay(
                _unpack(current[key]), {1: key[0], 2: key[1]}, seat)
        except (ValueError, IndexError):
            raise UserError(f"{path}: the moves of {pairing} are "
                            "damaged") from None
        result = results[key]
        if seat == 2:
            result = result._replace(totals=result.totals.for_opponent())
        return Recording(names, key[2], result, replay)

    def _failures_of(self, names: tuple[str, str]) -> str:
        """Return a line for each failed bot in `names`, saying who played."""
        lines = {result.culprit: f"\n{result.culprit} failed when {one} "
                 f"played {two}." for (one, two, _), result
                 in self._results.items() if result.culprit in names}
        return "".join(lines.values())

    def _find_bot_name(self, typed: str) -> str:
        """Return the stored name of the bot that the user means.

        `typed` can be a student's name, a bot's stored name, or a bot's name
        as rps prints it. Raise UsageError if no bot matches.
        """
        names = {name for key in self._results for name in key[:2]}
        rows = last_graded(self._folder)
        as_written = escape_formula(typed)
        theirs = [row.bot for row in rows if row.student == as_written] or [
            row.bot for row in rows if typed not in names
            and folded(row.student) == folded(as_written)]
        for name in names:
            if [escape_formula(name)] == theirs:
                return name
        if typed in names:
            return typed
        shown = {one_line(name): name for name in sorted(names)}
        if typed in shown:
            return shown[typed]
        # Accept the name of a file or folder that contains only one bot.
        stem = typed.removesuffix(".py")
        theirs = [name for name in names if name == stem
                  or name.startswith((f"{stem}/", f"{stem}:", f"{stem}."))]
        if len(theirs) == 1:
            return theirs[0]
        nearest = [name for name in shown if typed.lower() in name.lower()]
        nearest += get_close_matches(typed, shown, MAX_SUGGESTIONS, cutoff=0)
        raise UsageError(
            f"no bot called {brief(typed)} has played a match there. One that "
            "could not start has none. The nearest names are: "
            + ", ".join(list(dict.fromkeys(nearest))[:MAX_SUGGESTIONS]))


def _read_moves(path: Path, results: Results) -> dict[Key, str]:
    """Return the compressed moves of each match that is not out of date.

    The value is "" if the file does not have that match's moves.
    """
    packed = dict.fromkeys(results, "")
    outdated: set[Key] = set()

    def read(entry: Any) -> None:
        if "outdated" in entry:
            outdated.clear()
            outdated.update(map(tuple, entry["outdated"]))
            return
        key = (*entry["players"], entry["match"])
        if key in results and entry["versions"] == [*results[key].versions]:
            packed[key] = str(entry["moves"])
            outdated.discard(key)

    try:
        read_lines(path, read, skip_damaged=True)
    except OSError as error:
        raise UserError(f"cannot read {path}, where a tournament keeps its "
                        f"moves: {error.strerror}") from None
    return {key: packed[key] for key in packed.keys() - outdated}


def _unpack(packed: str) -> str:
    """Decode and decompress one match's moves, or raise ValueError."""
    unpacker = zlib.decompressobj()
    with suppress(zlib.error):
        text = unpacker.decompress(b64decode(packed), MAX_MATCH_BYTES)
        if unpacker.eof:
            return text.decode()
    raise ValueError("they are damaged, cut off or too long")
