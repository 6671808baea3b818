"""Looking up one pairing in a results folder, which is only read."""

import os
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from rps.console.text import brief, one_line
from rps.errors import Refusal, UsageError
from rps.games import KINDS, kind_named
from rps.games.kind import Kind, Replay
from rps.host.scratch import JOURNAL
from rps.tournament.journal import Contents, check_size
from rps.tournament.match import MatchResult, is_worth_replaying
from rps.tournament.moves import MOVES_FILE, read_moves

NAMES_SUGGESTED = 5


class Recording(NamedTuple):
    """A stored match, as the first of `names` saw it."""

    names: tuple[str, str]
    number: int
    result: MatchResult
    replay: Replay


class Archive:
    """The matches stored in `folder`, even while more are being played."""

    def __init__(self, folder: str) -> None:
        self._folder = Path(os.path.expanduser(folder))
        path = self._folder / JOURNAL
        if not os.path.isfile(path):
            raise UsageError(f"{brief(folder, 200)} is not a tournament's "
                             f"--out folder: it has no {JOURNAL}")
        check_size(path, path.stat().st_size)
        stored = Contents(path, path.read_bytes())
        self._results = stored.results
        if not self._results:
            raise Refusal(f"{path} holds no matches yet")
        game = str(stored.settings["game"])
        if game not in KINDS:
            raise Refusal(f"{path} is of an unknown game, {brief(game)}")
        self.kind: Kind = kind_named(game)

    def recording(self, first: str, second: str) -> Recording:
        """Find two bots' earliest fault, or else their first match."""
        names = self._known(first), self._known(second)
        pairing = " and ".join(map(one_line, names))
        results = {key: result for key, result in self._results.items()
                   if key[:2] in (names, names[::-1])
                   and is_worth_replaying(key[2], result.fault)}
        if not results:
            raise Refusal(f"{pairing} have not played each other. A bot that "
                          "fails plays no more, and with --against, entrants "
                          f"play only the field.{self._failures_of(names)}")
        path = self._folder / MOVES_FILE
        kept = read_moves(path, results)
        current = results.keys() - kept.outdated
        if not current:
            raise Refusal(f"what {pairing} played no longer counts: one has "
                          "changed or left, and they have not met since")
        key = min(current, key=lambda key: (not results[key].fault, key[2]))
        if key not in kept.packed:
            raise Refusal(f"{path} lacks the moves of {pairing}. To get them, "
                          "repeat the tournament's seed in a new folder.")
        seat = 1 if key[0] == names[0] else 2
        try:
            replay = self.kind.replay(kept.moves(key), {1: key[0], 2: key[1]},
                                      seat)
        except (ValueError, IndexError):
            raise Refusal(f"{path}: the moves of {pairing} are "
                          "damaged") from None
        result = results[key]
        if seat == 2:
            result = result._replace(totals=result.totals.for_opponent())
        return Recording(names, key[2], result, replay)

    def _failures_of(self, names: tuple[str, str]) -> str:
        """Name, a line each, the pairings in which these bots failed."""
        lines = {result.culprit: f"\n{result.culprit} failed when {one} "
                 f"played {two}." for (one, two, _), result
                 in self._results.items() if result.culprit in names}
        return "".join(lines.values())

    def _known(self, typed: str) -> str:
        """Take a name as it is, or as the standings show it."""
        names = {name for key in self._results for name in key[:2]}
        if typed in names:
            return typed
        shown = {one_line(name): name for name in sorted(names)}
        if typed in shown:
            return shown[typed]
        # A file's name, or a student's, will do for their only bot.
        stem = typed.removesuffix(".py")
        theirs = [name for name in names if name == stem
                  or name.startswith((f"{stem}/", f"{stem}:", f"{stem}."))]
        if len(theirs) == 1:
            return theirs[0]
        nearest = [name for name in shown if typed.lower() in name.lower()]
        nearest += get_close_matches(typed, shown, NAMES_SUGGESTED, cutoff=0)
        raise UsageError(
            f"no bot called {brief(typed)} has played a match there. One that "
            "could not start has none. The nearest names are: "
            + ", ".join(list(dict.fromkeys(nearest))[:NAMES_SUGGESTED]))
