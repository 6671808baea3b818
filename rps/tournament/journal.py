"""matches.jsonl: the settings, and then a line as each match ends."""

import json
from typing import Any

from rps.console.text import brief
from rps.errors import Refusal
from rps.games.kind import Totals
from rps.host.faults import Fault
from rps.ledger import Ledger
from rps.tournament.match import Key, Match, MatchResult
from rps.tournament.settings import Settings

FORMAT = 1
OPENING_WORDS = b'{"format": 1, "settings": {'
LARGEST_JOURNAL = 2**33  # bytes: some forty million matches


class Journal:
    """What earlier runs have stored, and a place for what this one adds."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.results: dict[Key, MatchResult] = {}
        self._stored: dict[str, Any] | None = None
        if ledger.size > LARGEST_JOURNAL:
            raise Refusal(f"{ledger.path} is over {LARGEST_JOURNAL >> 30} GiB")
        data = ledger.read()
        self._whole = data.rfind(b"\n") + 1  # the rest was torn by a crash
        if not self._whole and not OPENING_WORDS.startswith(
                data[:len(OPENING_WORDS)]):
            raise self._foreign(1)
        for number, line in enumerate(data[:self._whole].splitlines(), 1):
            try:
                if line.strip():
                    self._read(json.loads(line))
            except Refusal:
                raise
            except (ValueError, KeyError, TypeError, RecursionError):
                raise self._foreign(number) from None

    @property
    def seed(self) -> int | None:
        """The seed of the run to be resumed, if there is one."""
        return self._stored["seed"] if self._stored else None

    def begin(self, settings: Settings) -> None:
        """Store the settings, or check that they are the stored ones."""
        wanted = json.loads(json.dumps(settings._asdict()))
        for name, value in (self._stored or {}).items():
            if wanted[name] != value:
                raise Refusal(
                    f"{self._ledger.path.parent} holds a tournament with other"
                    f" settings: --{name} was {_shown(value)}, and is now "
                    f"{_shown(wanted[name])}. Go back to that, or choose "
                    "another folder.")
        self._ledger.cut(self._whole)
        if self._stored is None:
            self._write({"format": FORMAT, "settings": wanted})

    def add(self, match: Match, result: MatchResult) -> None:
        """Store a match that has just ended."""
        one, two, number = match
        outcome: dict[str, Any] = result.totals._asdict()
        if result.fault:
            fault = result.fault._asdict()
            if fault.pop("passing"):
                return  # so it is played again: a package may be there by then
            outcome = {"culprit": result.culprit, "fault": fault}
        self._write({"players": [one.name, two.name], "match": number,
                     **outcome, "versions": [one.version, two.version]})

    def _read(self, entry: Any) -> None:
        if self._stored is None:
            if entry["format"] > FORMAT:
                raise Refusal(
                    f"{self._ledger.path} has format {entry['format']}, from "
                    f"a newer rps; this one reads format {FORMAT}")
            self._stored = {name: entry["settings"][name]
                            for name in Settings._fields}
            _expect(isinstance(self.seed, int))
            return
        (one, two), (version1, version2) = entry["players"], entry["versions"]
        if "fault" in entry:
            fault = Fault(**entry["fault"])
            _expect(entry["culprit"] in (one, two)
                    and all(isinstance(text, str) for text in fault[:4]))
            result = MatchResult(culprit=entry["culprit"], fault=fault)
        else:
            totals = Totals(entry["wins"], entry["losses"], entry["draws"])
            _expect(any(totals) and all(
                isinstance(total, int) and total >= 0 for total in totals))
            result = MatchResult(totals)
        self.results[one, version1, two, version2, entry["match"]] = result

    def _write(self, entry: object) -> None:
        self._ledger.append(json.dumps(entry).encode() + b"\n")

    def _foreign(self, line: int) -> Refusal:
        return Refusal(f"{self._ledger.path}, line {line}: this is not what a "
                       "tournament writes, so the file is left as it is")


def _expect(sound: bool) -> None:
    if not sound:
        raise ValueError("a damaged line")


def _shown(value: object) -> str:
    if isinstance(value, list):
        value = " ".join(map(str, value))
    return "not given" if value in (None, "") else brief(value, 200)
