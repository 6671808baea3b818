"""matches.jsonl: the settings, and then a line as each match ends."""

import json
from pathlib import Path
from typing import Any

from rps.console.text import brief
from rps.errors import Refusal
from rps.games.kind import Totals
from rps.host.faults import Fault
from rps.ledger import Ledger
from rps.runner.clock import allowance
from rps.runner.witness import Played
from rps.tournament.match import Key, MatchResult
from rps.tournament.settings import Settings

FORMAT = 1
STORED = ("game", "rounds", "rows", "matches", "seed", "time", "against")
OPENING_WORDS = b'{"format": 1, "settings": {'
LARGEST_JOURNAL = 2**33  # bytes: some forty million matches


class Contents:
    """What the `data` of the journal at `path` says."""

    def __init__(self, path: Path, data: bytes) -> None:
        self._path = path
        self.results: dict[Key, MatchResult] = {}  # the last line of each
        self.settings: dict[str, Any] = {}
        self.whole = data.rfind(b"\n") + 1  # the rest was torn by a crash
        if not self.whole and not OPENING_WORDS.startswith(
                data[:len(OPENING_WORDS)]):
            raise self._foreign(1)
        for number, line in enumerate(data[:self.whole].splitlines(), 1):
            try:
                if line.strip() and self.settings:
                    self._read_match(json.loads(line))
                elif line.strip():
                    self._read_settings(json.loads(line))
            except Refusal:
                raise
            except (ValueError, KeyError, TypeError, RecursionError):
                raise self._foreign(number) from None

    def _read_settings(self, entry: Any) -> None:
        if entry["format"] > FORMAT:
            raise Refusal(
                f"{self._path} has format {entry['format']}, from a "
                f"newer rps; this one reads format {FORMAT}")
        self.settings = {name: entry["settings"][name]
                         for name in STORED}
        _expect(isinstance(self.settings["seed"], int))
        _expect(_is_a_time(self.settings["time"]))

    def _read_match(self, entry: Any) -> None:
        (one, two), number = entry["players"], entry["match"]
        # Release 1 kept no list, and its versions match nothing now.
        (version1, version2), (read1, read2) = (
            entry["versions"], entry.get("read", ((), ())))
        result = MatchResult(
            played=(Played(version1, tuple(read1)),
                    Played(version2, tuple(read2))),
            time=entry.get("time", self.settings["time"]))
        texts = [one, two, version1, version2, *read1, *read2]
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

    def _foreign(self, line: int) -> Refusal:
        return Refusal(f"{self._path}, line {line}: this is not what a "
                       "tournament writes, so the file is left as it is")


class Journal:
    """What earlier runs have stored, and a place for what this one adds."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        check_size(ledger.path, ledger.size)
        contents = Contents(ledger.path, ledger.read())
        self.results, self._stored = contents.results, contents.settings
        self._whole = contents.whole

    @property
    def seed(self) -> int | None:
        """The seed of the run to be resumed, if there is one."""
        return self._stored.get("seed")

    def begin(self, settings: Settings) -> None:
        """Store the settings, or check that they suit the stored matches."""
        wanted = json.loads(json.dumps({name: getattr(settings, name)
                                        for name in STORED}))
        stored = dict(self._stored)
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
                raise Refusal(
                    f"{self._ledger.path.parent} holds a tournament with other"
                    f" settings: --{name} was {_shown(value)}, and is now "
                    f"{_shown(wanted[name])}. Go back to that, or choose "
                    "another folder.")
        self._ledger.cut(self._whole)
        if not self._stored:
            self._stored = wanted
            self._write({"format": FORMAT, "settings": wanted})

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
                 "versions": [each.version for each in result.played],
                 "read": [each.read for each in result.played]}
        if result.time != self._stored["time"]:
            entry["time"] = result.time
        self._write(entry)
        self.results[key] = result

    def _write(self, entry: object) -> None:
        self._ledger.append(json.dumps(entry).encode() + b"\n")


def check_size(path: Path, size: int) -> None:
    if size > LARGEST_JOURNAL:
        raise Refusal(f"{path} is over {LARGEST_JOURNAL >> 30} GiB")


def _expect(sound: bool) -> None:
    if not sound:
        raise ValueError("a damaged line")


def _is_a_time(value: object) -> bool:
    return value is None or isinstance(value, (int, float))


def _shown(value: object) -> str:
    if isinstance(value, list):
        value = " ".join(map(str, value))
    return "not given" if value in (None, "") else brief(value, 200)
