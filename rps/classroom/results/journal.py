"""Reading and writing a tournament's matches.jsonl and moves.jsonl."""

import json
import zlib
from base64 import b64encode
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from rps.bots.faults import Fault
from rps.bots.folders import JOURNAL, JOURNAL_START, is_a_journal
from rps.bots.games.base import Totals
from rps.bots.runner.clock import allowance
from rps.catalogue import GAMES
from rps.classroom.play.bot_match import Key, MatchResult, keeps_moves
from rps.classroom.play.settings import MAX_MATCHES, Settings
from rps.support.errors import UserError
from rps.support.files import AppendOnlyFile
from rps.support.text import brief

MOVES = "moves.jsonl"
FORMAT = 1  # the format version of matches.jsonl and moves.jsonl
STORED_SETTINGS = ("game", "rounds", "rows", "matches", "seed", "time",
                   "against")
MAX_JOURNAL_BYTES = 2**33  # about forty million matches

Results = dict[Key, MatchResult]


def read_lines(path: Path, handle: Callable[[Any], object],
               skip_damaged: bool = False) -> int:
    """Call `handle` with each line's JSON value. Return the bytes consumed.

    If a crash has cut the last line short, that line is ignored, and its bytes
    are not counted. With `skip_damaged`, any line that is not valid JSON is
    skipped instead, and its bytes are counted.
    """
    size = 0
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            is_ours = size or JOURNAL_START.startswith(
                line[:len(JOURNAL_START)])
            if is_ours and not (skip_damaged or line.endswith(b"\n")):
                break  # A crash has cut the last line short.
            size += len(line)
            try:
                entry = json.loads(line)
                if "format" in entry and entry["format"] > FORMAT:
                    raise UserError(
                        f"{path} has format {entry['format']}, from a newer "
                        f"rps; this one reads format {FORMAT}")
                handle(entry)
            except UserError:
                raise
            except (ValueError, LookupError, TypeError, RecursionError) as why:
                is_cut_off = isinstance(why, json.JSONDecodeError)
                if line.strip() and not (skip_damaged and is_cut_off):
                    raise UserError(
                        f"{path}, line {number}: this is not what a "
                        "tournament writes, so the file is left as it is"
                    ) from None
    return size


class Journal:
    """Reads matches.jsonl, which has the settings and then the matches."""

    def __init__(self, path: Path) -> None:
        if path.stat().st_size > MAX_JOURNAL_BYTES:
            raise UserError(f"{path} is over {MAX_JOURNAL_BYTES >> 30} GiB")
        self.settings: dict[str, Any] = {}
        # If a match has several lines, the last one is kept.
        self.results: Results = {}
        self._size = read_lines(path, self._read)

    def _read(self, entry: Any) -> None:
        if not self.settings:
            self.settings = {name: entry["settings"][name]
                             for name in STORED_SETTINGS}
            _expect(type(self.settings["matches"]) is int
                    and 1 <= self.settings["matches"] <= MAX_MATCHES)
            _expect(isinstance(self.settings["seed"], int)
                    and _is_a_time(self.settings["time"]))
            return
        (one, two), number = entry["players"], entry["match"]
        version1, version2 = entry["versions"]
        result = MatchResult((version1, version2),
                             entry.get("time", self.settings["time"]),
                             may_vary=not entry.get("certain"))
        texts = [one, two, version1, version2]
        if "fault" in entry:
            fault = Fault(**entry["fault"])
            _expect(entry["culprit"] in (one, two))
            texts += fault[:4]
            result = result._replace(culprit=entry["culprit"], fault=fault)
        else:
            totals = Totals(entry["wins"], entry["losses"], entry["draws"])
            _expect(any(totals) and all(
                isinstance(total, int) and total >= 0 for total in totals))
            result = result._replace(totals=totals)
        _expect(all(isinstance(text, str) for text in texts)
                and isinstance(number, int) and _is_a_time(result.time))
        self.results[one, two, number] = result


class JournalWriter(Journal):
    """Appends to matches.jsonl and moves.jsonl in `folder`.

    Both files stay locked until `stack` closes. The contents of moves.jsonl
    are not loaded, so a large file does not slow the tournament down.
    """

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self._folder, self._stack = folder, stack
        self._file = AppendOnlyFile(folder / JOURNAL, stack)
        self.warning = self._file.warning
        super().__init__(folder / JOURNAL)

    def begin(self, settings: Settings) -> None:
        """Store the settings, or check that they match the stored settings."""
        wanted = json.loads(json.dumps({name: getattr(settings, name)
                                        for name in STORED_SETTINGS}))
        stored = dict(self.settings)
        # Allow --time to be raised but not lowered. A match that finished
        # within the old limit might not finish within a shorter one.
        if stored:
            times = {stored["time"],
                     *(each.time for each in self.results.values())}
            stored["time"] = max(
                [settings.time, *times],
                key=lambda time: allowance(time, settings.rounds))
        if stored and stored["game"] != settings.game and not (
                {str(stored["game"]), settings.game} <= GAMES.keys()):
            raise UserError(
                f"{self._folder} holds a tournament with other rules. Go back "
                "to its --game, or choose another folder.")
        for name, value in stored.items():
            if wanted[name] != value:
                raise UserError(
                    f"{self._folder} holds a tournament with other settings: "
                    f"--{name} was {_shown(value)}, and is now "
                    f"{_shown(wanted[name])}. Go back to that, or choose "
                    "another folder.")
        self._file.cut(self._size)
        if not self.settings:
            self.settings = wanted
            self._file.append_json({"format": FORMAT, "settings": wanted})
        self._open_moves()

    def add(self, key: Key, result: MatchResult) -> None:
        """Store a finished match, writing the moves before the result."""
        *players, number = key
        entry: dict[str, object] = {"players": players, "match": number,
                                    "versions": result.versions}
        if keeps_moves(number, result.fault):
            packed = b64encode(zlib.compress(result.moves.encode())).decode()
            self._moves.append_json({"format": FORMAT, **entry,
                                     "moves": packed})
        if not result.fault:
            entry |= result.totals._asdict()
        else:
            fault = result.fault._asdict()
            if fault.pop("missing"):
                # Don't store a fault that was caused by a missing package. The
                # next run then retries the match, in case the package has been
                # installed.
                return
            entry |= {"culprit": result.culprit, "fault": fault}
        if not result.may_vary:
            entry["certain"] = True
        if result.time != self.settings["time"]:
            entry["time"] = result.time
        self._file.append_json(entry)
        self.results[key] = result._replace(moves="")

    def mark_outdated(self, valid: Results) -> None:
        """Record that every stored match not in `valid` is out of date.

        This stops `rps replay` from showing such a match.
        """
        self._moves.append_json({"format": FORMAT, "outdated": [
            key for key, result in self.results.items()
            if key not in valid and keeps_moves(key[2], result.fault)]})

    def _open_moves(self) -> None:
        self._moves = file = AppendOnlyFile(self._folder / MOVES, self._stack)
        if not is_a_journal(file.path):
            raise UserError(f"{file.path} is not what a tournament writes. "
                            "Move it, or choose another folder.")
        if file.size < len(JOURNAL_START):
            file.cut(0)
        else:
            file.end_line()


def _expect(valid: bool) -> None:
    if not valid:
        raise ValueError("a damaged line")


def _is_a_time(value: object) -> bool:
    return value is None or isinstance(value, (int, float))


def _shown(value: object) -> str:
    if isinstance(value, list):
        value = " ".join(map(str, value))
    return "not given" if value in (None, "") else brief(value, 200)
