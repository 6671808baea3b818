"""A game that keeps its record in a CSV file, and resumes from it."""

from collections.abc import Callable

from rps.errors import Refusal
from rps.game import AnyPlayer, Game
from rps.ledger import Ledger
from rps.rules import Round
from rps.savefile.table import BadLine, Table, read_table
from rps.text import brief, counted, one_line

__all__: list[str] = []

LARGEST_FILE = 64 * 2**20  # bytes: over three million rounds
LESSONS = 1_000  # the latest rounds that players learn from on resuming


class SavedGame(Game):
    """Carries on from the rounds in `ledger`, and adds each new one."""

    def __init__(self, p1: AnyPlayer, p2: AnyPlayer, ledger: Ledger, *,
                 seed: int | None, output: Callable[[str], object]) -> None:
        super().__init__(p1, p2, seed=seed, output=output)
        self._ledger = ledger
        self._path = one_line(str(ledger.path))
        table = self._read()
        self._layout = table.layout
        self._unsaved = bytearray()
        for round_ in table.rounds:
            super()._record(round_)
        for move1, move2, _ in table.rounds[-LESSONS:]:
            p1.learn(move1, move2)
            p2.learn(move2, move1)
        self._repair(table)
        self._say(f"Resuming {self._path} after "
                  f"{counted(len(self.rounds), 'round')}." if self.rounds
                  else f"Saving every round to {self._path}.")

    def _read(self) -> Table:
        if self._ledger.size > LARGEST_FILE:
            raise Refusal(f"{self._path} is larger than a saved game may be, "
                          f"{LARGEST_FILE >> 20} MiB")
        try:
            return read_table(self._ledger.read())
        except BadLine as bad:
            raise Refusal(f"{self._path}, {bad}") from None

    def _repair(self, table: Table) -> None:
        """Leave the file ready for the next row."""
        try:
            if table.size < self._ledger.size:
                self._ledger.cut(table.size)
                self._say(f"The last line of {self._path} was cut off, and "
                          f"is set aside: {brief(table.torn)}")
            self._ledger.append(table.missing)
        except OSError as error:
            raise Refusal(
                f"cannot write {self._path}: {error.strerror}") from None

    def _record(self, round_: Round) -> None:
        was_saving = not self._unsaved
        self._unsaved += self._layout.row(round_).encode(self._layout.encoding)
        trouble = self._save()
        super()._record(round_)
        if trouble and was_saving:
            self._say(f"Cannot save to {self._path}: {trouble}. The game goes "
                      "on, and will catch up if it can.")
        elif not trouble and not was_saving:
            self._say(f"Saving works again: {self._path} has every round.")

    def _save(self) -> str | None:
        """Write the rounds not yet in the file, or say what prevents it."""
        if self._ledger.size + len(self._unsaved) > LARGEST_FILE:
            return f"it has reached the limit of {LARGEST_FILE >> 20} MiB"
        try:
            self._ledger.append(self._unsaved)
        except OSError as error:
            return error.strerror
        self._unsaved.clear()
        return None
