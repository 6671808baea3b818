"""moves.jsonl: the moves of the matches that `rps replay` can show.

A tournament only adds to it, so resuming costs the same whatever its size.
"""

import json
import os
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from rps.errors import Refusal
from rps.ledger import Ledger
from rps.tournament.match import Key, MatchResult, is_worth_replaying
from rps.tournament.trust import Results

MOVES_FILE = "moves.jsonl"
FORMAT = 1
OPENING_WORDS = b'{"format": '  # of every line
LONGEST_MOVES = 2**26  # bytes of one match, once unpacked


class MovesWriter:
    """Adds to the file, after whatever a crash may have left there."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        with ledger.path.open("rb") as file:
            if not OPENING_WORDS.startswith(file.read(len(OPENING_WORDS))):
                raise Refusal(f"{ledger.path} is not what a tournament "
                              "writes. Move it, or choose another folder.")
            if ledger.size < len(OPENING_WORDS):
                ledger.cut(0)
                return
            file.seek(-1, os.SEEK_END)
            if file.read() != b"\n":
                ledger.append(b"\n")

    def add(self, key: Key, result: MatchResult) -> None:
        """Keep a match's moves, if it is one to be replayed."""
        *players, number = key
        if is_worth_replaying(number, result.fault):
            packed = b64encode(zlib.compress(result.moves.encode()))
            self._write(players=players, match=number,
                        versions=_versions(result), moves=packed.decode())

    def mark_outdated(self, stored: Results, sound: Results) -> None:
        """List what no longer counts, though it may never be replayed."""
        self._write(outdated=[
            key for key, result in stored.items()
            if key not in sound and is_worth_replaying(key[2], result.fault)])

    def _write(self, **entry: object) -> None:
        line = json.dumps({"format": FORMAT, **entry})
        self._ledger.append(line.encode() + b"\n")


class Kept(NamedTuple):
    """What the file knows of some results."""

    packed: dict[Key, str]
    outdated: set[Key]

    def moves(self, key: Key) -> str:
        """Unpack one match, or raise ValueError."""
        unpacker = zlib.decompressobj()
        try:
            text = unpacker.decompress(b64decode(self.packed[key]),
                                       LONGEST_MOVES)
        except zlib.error as error:
            raise ValueError(error) from None
        if not unpacker.eof:
            raise ValueError("they are cut off, or too long")
        return text.decode()


def read_moves(path: Path, results: Results) -> Kept:
    """Find the moves that were played by the very bots of `results`."""
    packed: dict[Key, str] = {}
    outdated: set[Key] = set()
    try:
        with path.open("rb") as file:
            for entry in _entries(path, file):
                if "outdated" in entry:
                    outdated = results.keys() & map(tuple, entry["outdated"])
                    continue
                key = (*entry["players"], entry["match"])
                if key in results and (
                        entry["versions"] == _versions(results[key])):
                    packed[key] = str(entry["moves"])
                    outdated.discard(key)
    except OSError as error:
        raise Refusal(f"cannot read {path}, where a tournament keeps its "
                      f"moves: {error.strerror}") from None
    except (KeyError, TypeError):
        raise Refusal(f"{path} is not what a tournament writes") from None
    return Kept(packed, outdated)


def _entries(path: Path, lines: Iterable[bytes]) -> Iterator[Any]:
    for line in lines:
        try:
            entry = json.loads(line)
        except (ValueError, RecursionError):
            continue  # it was torn by a crash
        if entry["format"] > FORMAT:
            raise Refusal(f"{path} has format {entry['format']}, from a newer "
                          f"rps; this one reads format {FORMAT}")
        yield entry


def _versions(result: MatchResult) -> list[str]:
    return [each.version for each in result.played]
