"""Keeper: adds rounds to a file, whatever else happens to it meanwhile."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from rps.rules import Round, Rulebook
from rps.savefile.edits import rounds_covered
from rps.savefile.layout import COLUMNS, DATE, OPPONENT
from rps.savefile.reading import check_size, shown, table_in
from rps.savefile.table import Table
from rps.savefile.writing import write_saved_game
from rps.support.errors import UserError
from rps.support.files import AppendOnlyFile, unused_name
from rps.support.text import brief, counted, one_line


class Keeper:
    """Reads a saved game, and holds it until close(). News goes to `say`.

    A new file gets `extra_columns` too, of "opponent" and "date". The first
    is filled in any file that has it, and the second only if asked for here.
    """

    def __init__(self, path: str, rulebook: Rulebook,
                 say: Callable[[str], object],
                 extra_columns: Sequence[str] = ()) -> None:
        self._rulebook, self._say = rulebook, say
        self._columns = (*COLUMNS, *extra_columns)
        self._file = AppendOnlyFile(Path(os.path.expanduser(path)), "game")
        self.name = shown(self._file.path)
        try:
            table = self._load()
        except BaseException:
            self._file.close()
            raise
        self._file.rest()
        if self._file.warning:
            say(one_line(self._file.warning))
        # All that the file should hold. It has the first `_saved` of them.
        self.rounds, self.opponents = table.rounds, table.opponents
        self._saved = self._at_start = len(self.rounds)
        self._added = 0
        self._stamp = self._file.stamp()  # of the file, when last seen
        self._spoilt = ""  # why it could not be read then
        self.is_saving, self._is_writing = True, False

    @property
    def names_opponents(self) -> bool:
        """Whether the file has a column for who played each round."""
        return OPPONENT in self._layout.columns

    def add(self, rounds: Sequence[Round], opponent: str) -> None:
        """Save these rounds, and any that could not be saved before."""
        self.opponents += [opponent] * len(rounds)
        self.rounds += rounds
        self._added += len(rounds)
        self._save()

    def close(self) -> None:
        """Try once more to save, and say what could not be."""
        self._save()
        self._file.close()
        if self._spoilt:
            self._say(f"{self.name} cannot be read, so it may lack any of "
                      f"the {counted(self._added, 'round')} of this game.")
        if unsaved := len(self.rounds) - self._saved:
            may_be_more = self._spoilt and unsaved < self._added
            self._say(f"Not saved: {'at least ' if may_be_more else ''}the "
                      f"last {counted(unsaved, 'round')}.")
            spare = unused_name(self._file.path, "unsaved")
            with suppress(UserError):  # the disk may be full
                write_saved_game(spare, self.rounds[self._saved:])
                self._say(f"You can copy them in from {shown(spare)}.")

    def _save(self) -> None:
        try:
            # Reading is slow, so only a file that has changed is read again.
            if self._file.stamp() != self._stamp:
                self._take_up_edit()
            if self._spoilt:
                raise UserError(self._spoilt)
            if self._saved < len(self.rounds):
                self._write()
        except UserError as trouble:
            if self.is_saving:
                self._say(f"Cannot save: {one_line(str(trouble))}. The game "
                          "goes on, and the file will catch up if it can.")
            self.is_saving = False
            return
        finally:
            self._file.rest()
        if not self.is_saving:
            self._say(f"Saving works again: {self.name} has caught up.")
        self.is_saving = True

    def _write(self) -> None:
        today = (datetime.now().astimezone().date().isoformat()
                 if DATE in self._columns else "")
        data = self._layout.encode("".join(
            self._layout.row(self.rounds[place], self.opponents[place], today)
            for place in range(self._saved, len(self.rounds))))
        check_size(self._file.path, self._file.size + len(data))
        self._is_writing = True  # and still so, if Ctrl-C comes now
        try:
            self._file.append(data)
        except UserError:
            if not self._file.has_changed():  # a write that was undone
                self._stamp = self._file.stamp()
            self._is_writing = False
            raise
        self._file.rest()  # first, as closing may change the file's time
        self._saved, self._stamp = len(self.rounds), self._file.stamp()
        self._is_writing = False

    def _take_up_edit(self) -> None:
        """Carry on in a file that another program has saved."""
        self._file.reopen()
        stamp = self._file.stamp()
        try:
            table = self._load()
        except UserError as trouble:
            self._stamp, self._spoilt = stamp, str(trouble)
            return
        had = self.rounds if self._is_writing else self.rounds[:self._saved]
        covered = rounds_covered(table.rounds, had, min(self._at_start,
                                                        len(had)))
        self._report_edit(table.rounds, had, covered)
        self._saved = len(table.rounds)
        self.rounds = table.rounds + self.rounds[covered:]
        self.opponents = table.opponents + self.opponents[covered:]
        self._stamp, self._spoilt = self._file.stamp(), ""

    def _report_edit(self, copy: list[Round], had: list[Round],
                     covered: int) -> None:
        if lacking := len(had) - covered:
            self._say(f"{self.name} was saved over without its last "
                      f"{counted(lacking, 'round')}. Adding "
                      f"{'it' if lacking == 1 else 'them'} back at the end.")
        if gone := Counter(had[:covered]) - Counter(copy):
            rounds = ", ".join(f"{counted(times, 'round')} of {one} against "
                               f"{two}" for (one, two, _), times
                               in gone.items())
            self._say(f"The edit to {self.name} is kept. No longer in the "
                      f"file: {rounds}.")

    def _load(self) -> Table:
        """Read the file, and leave it ready for the next row."""
        file = self._file
        check_size(file.path, file.size)
        table = table_in(file.path, file.read(), self._rulebook,
                         self._columns)
        if table.size < file.size:
            file.cut(table.size)
            self._say(f"The last line of {self.name} was cut off, and is set "
                      f"aside: {brief(table.torn)}")
        self._layout = table.layout
        file.append(table.missing)
        return table
