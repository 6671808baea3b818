"""The two files of JSON lines, matches.jsonl and moves.jsonl."""

import json
import os
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from rps.classroom.bots.clock import allowance
from rps.classroom.faults import Fault
from rps.classroom.folders import JOURNAL_START
from rps.classroom.games.base import Totals
from rps.classroom.play.match import Key, MatchResult, is_worth_replaying
from rps.classroom.play.settings import Settings
from rps.classroom.results.version import Results
from rps.support.errors import UserError
from rps.support.files import AppendOnlyFile
from rps.support.text import brief

MOVES_FILE = "moves.jsonl"
FORMAT = 1  # of both
STORED = ("game", "rounds", "rows", "matches", "seed", "time", "against")
LARGEST_JOURNAL = 2**33  # bytes: some forty million matches
LONGEST_MOVES = 2**26  # bytes of one match, once unpacked


def read_lines(path: Path, take: Callable[[Any], object],
               skip_damaged: bool = False) -> int:
    """Give each line's JSON to `take`. Return the size of the whole lines."""
    size = 0
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            is_ours = size or JOURNAL_START.startswith(
                line[:len(JOURNAL_START)])
            if is_ours and not (skip_damaged or line.endswith(b"\n")):
                break  # a crash has cut it off
            size += len(line)
            try:
                entry = json.loads(line)
                if "format" in entry and entry["format"] > FORMAT:
                    raise UserError(
                        f"{path} has format {entry['format']}, from a newer "
                        f"rps; this one reads format {FORMAT}")
                take(entry)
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


def _add_line(file: AppendOnlyFile, entry: object) -> None:
    file.append(json.dumps(entry).encode() + b"\n")


class Journal:
    """matches.jsonl: the settings, and then a line as each match ends."""

    def __init__(self, path: Path) -> None:
        if path.stat().st_size > LARGEST_JOURNAL:
            raise UserError(f"{path} is over {LARGEST_JOURNAL >> 30} GiB")
        self.settings: dict[str, Any] = {}
        self.results: Results = {}  # by the last line of each
        self._size = read_lines(path, self._read)

    def begin(self, file: AppendOnlyFile, settings: Settings) -> None:
        """Store the settings, or check that they suit the stored matches."""
        wanted = json.loads(json.dumps({name: getattr(settings, name)
                                        for name in STORED}))
        stored = dict(self.settings)
        if stored:
            # More time spoils no result, but less might.
            longest = max(
                {stored.pop("time"),
                 *(each.time for each in self.results.values())},
                key=lambda time: allowance(time, settings.rounds))
            if allowance(settings.time, settings.rounds) < allowance(
                    longest, settings.rounds):
                stored["time"] = longest
        for name, value in stored.items():
            if wanted[name] != value:
                raise UserError(
                    f"{file.path.parent} holds a tournament with other"
                    f" settings: --{name} was {_shown(value)}, and is now "
                    f"{_shown(wanted[name])}. Go back to that, or choose "
                    "another folder.")
        self._file = file
        file.cut(self._size)
        if not self.settings:
            self.settings = wanted
            _add_line(file, {"format": FORMAT, "settings": wanted})

    def add(self, key: Key, result: MatchResult) -> None:
        """Store a match that has just ended."""
        *players, number = key
        outcome: dict[str, Any] = result.totals._asdict()
        if result.fault:
            fault = result.fault._asdict()
            if fault.pop("missing"):
                return  # so it is played again: a package may be there by then
            outcome = {"culprit": result.culprit, "fault": fault}
        entry = {"players": players, "match": number, **outcome,
                 "versions": result.versions}
        if not result.may_vary:
            entry["certain"] = True
        if result.time != self.settings["time"]:
            entry["time"] = result.time
        _add_line(self._file, entry)
        self.results[key] = result

    def _read(self, entry: Any) -> None:
        if not self.settings:
            self.settings = {name: entry["settings"][name] for name in STORED}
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


class MovesWriter:
    """moves.jsonl is only added to, so its size never slows a tournament."""

    def __init__(self, file: AppendOnlyFile) -> None:
        self._file = file
        with file.path.open("rb") as old:
            if not JOURNAL_START.startswith(old.read(len(JOURNAL_START))):
                raise UserError(f"{file.path} is not what a tournament "
                                "writes. Move it, or choose another folder.")
            if file.size < len(JOURNAL_START):
                file.cut(0)
                return
            old.seek(-1, os.SEEK_END)
            if old.read() != b"\n":
                file.append(b"\n")

    def add(self, key: Key, result: MatchResult) -> None:
        """Keep a match's moves, if it is one to be replayed."""
        *players, number = key
        if is_worth_replaying(number, result.fault):
            packed = b64encode(zlib.compress(result.moves.encode()))
            self._write(players=players, match=number,
                        versions=result.versions, moves=packed.decode())

    def mark_outdated(self, stored: Results, sound: Results) -> None:
        """List what no longer counts, though it may never be replayed."""
        self._write(outdated=[
            key for key, result in stored.items()
            if key not in sound and is_worth_replaying(key[2], result.fault)])

    def _write(self, **entry: object) -> None:
        _add_line(self._file, {"format": FORMAT, **entry})


def read_moves(path: Path, results: Results) -> dict[Key, str]:
    """Return the packed moves, or "", of each result that still counts."""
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


def unpack_moves(packed: str) -> str:
    """Return the text of one match, or raise ValueError."""
    unpacker = zlib.decompressobj()
    with suppress(zlib.error):
        text = unpacker.decompress(b64decode(packed), LONGEST_MOVES)
        if unpacker.eof:
            return text.decode()
    raise ValueError("they are damaged, cut off or too long")


def _expect(sound: bool) -> None:
    if not sound:
        raise ValueError("a damaged line")


def _is_a_time(value: object) -> bool:
    return value is None or isinstance(value, (int, float))


def _shown(value: object) -> str:
    if isinstance(value, list):
        value = " ".join(map(str, value))
    return "not given" if value in (None, "") else brief(value, 200)
