"""A game that keeps its record in a CSV file, and resumes from it."""

from collections import Counter
from collections.abc import Callable

from rps.errors import Refusal
from rps.game import AnyPlayer, Game
from rps.ledger import Ledger
from rps.rules import Round
from rps.savefile.table import BadLine, read_table
from rps.seats import seed_players
from rps.text import brief, counted, one_line

LARGEST_FILE = 64 * 2**20  # bytes: over three million rounds
LESSONS = 1_000  # the latest rounds that players learn from on resuming


class SavedGame(Game):
    """Carries on from the rounds in `ledger`, and adds each new one."""

    def __init__(self, p1: AnyPlayer, p2: AnyPlayer, ledger: Ledger, *,
                 seed: int | None, output: Callable[[str], object]) -> None:
        super().__init__(p1, p2, seed=seed, output=output)
        self._ledger = ledger
        self._path = one_line(str(ledger.path))
        self.rounds = self._load()
        self._wins.update(Counter(round_.winner for round_ in self.rounds))
        self._saved = len(self.rounds)  # how many of them the file has
        self._is_saving = True
        if self.rounds and seed is not None:  # or it would play the same again
            seed_players(p1, p2, f"{seed} after {self._saved}")
        for move1, move2, _ in self.rounds[-LESSONS:]:
            p1.learn(move1, move2)
            p2.learn(move2, move1)
        self._say(f"Resuming {self._path} after "
                  f"{counted(self._saved, 'round')}." if self.rounds
                  else f"Saving every round to {self._path}.")

    def close(self) -> None:
        """Try once more to save, and say what could not be."""
        if self._saved < len(self.rounds):
            self._save(reload=True)  # Ctrl-C may have come in mid-save
        if unsaved := len(self.rounds) - self._saved:
            self._say(f"Not saved: the last {counted(unsaved, 'round')}.")

    def _announce_round(self, round_: Round) -> None:
        """Save a round before it is shown, so none that was seen is lost."""
        if self._is_saving or self._people:  # programs would retry too often
            self._save(reload=not self._is_saving)
        super()._announce_round(round_)

    def _load(self) -> list[Round]:
        """Read the file, and leave it ready for the next row."""
        self._check_size(self._ledger.size)
        try:
            table = read_table(self._ledger.read())
        except BadLine as bad:
            raise Refusal(f"{self._path}, {bad}") from None
        if table.size < self._ledger.size:
            self._ledger.cut(table.size)
            self._say(f"The last line of {self._path} was cut off, and is set "
                      f"aside: {brief(table.torn)}")
        self._layout = table.layout
        self._ledger.append(table.missing)
        return table.rounds

    def _save(self, reload: bool) -> None:
        try:
            if reload or self._ledger.has_changed():
                self._reload()
            rows = "".join(map(self._layout.row, self.rounds[self._saved:]))
            data = rows.encode(self._layout.encoding)
            self._check_size(self._ledger.size + len(data))
            self._ledger.append(data)
        except Refusal as trouble:
            if self._is_saving:
                self._say(f"Cannot save: {one_line(str(trouble))}. The game "
                          "goes on, and the file will catch up if it can.")
            self._is_saving = False
            return
        if not self._is_saving:
            self._say(f"Saving works again: {self._path} has caught up.")
        self._saved, self._is_saving = len(self.rounds), True

    def _reload(self) -> None:
        """Take up a file that a spreadsheet may have saved over."""
        self._ledger.reopen()
        rounds = self._load()
        if rounds == self.rounds[:len(rounds)]:
            self._saved = len(rounds)  # an older copy lacks the latest rounds

    def _check_size(self, size: int) -> None:
        if size > LARGEST_FILE:
            raise Refusal(f"{self._path} does not fit the limit of a saved "
                          f"game, {LARGEST_FILE >> 20} MiB")
