"""A saved game, to which every round is added exactly once.

While a game runs, its rounds go to a side file of its own. They are added to
the CSV when the game ends, or at the next start after a crash. No spreadsheet
can have opened them before that, so any edit to the CSV is simply kept.
"""

import csv
import os
import stat
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from rps.rules import Round, Rulebook
from rps.savefile.side_files import (
    ADDING,
    DRAFT,
    MOVED,
    ORIGINAL,
    SideFile,
    new_side_file,
    side_files,
)
from rps.savefile.table import (
    COLUMNS,
    DATE,
    OPPONENT,
    BadLine,
    Layout,
    Table,
    read_table,
    row_of,
)
from rps.support.errors import UserError, unwritable
from rps.support.files import (
    create,
    lock,
    patiently,
    refuse_unless_a_file,
    remove,
    size_at,
    taking_turns,
)
from rps.support.text import brief, counted, one_line

LARGEST_FILE = 64 * 2**20  # bytes: over three million rounds
SIDE_LAYOUT = Layout((*COLUMNS, OPPONENT, DATE))
SIDE_HEADER = f"{','.join(SIDE_LAYOUT.columns)}\n".encode()
# What LibreOffice and Office put beside a file that they have open.
OPEN_MARKS = (".~lock.{}#", "~${}")


class SavedGame:
    """The CSV called `name`. If it is new, it is given `columns`."""

    def __init__(self, name: str, rulebook: Rulebook,
                 columns: Sequence[str] = COLUMNS) -> None:
        self.name = os.path.expanduser(name)
        self.path = Path(os.path.realpath(self.name))  # so a link stays one
        self.is_saving = False
        self.added = 0  # rounds
        self._rulebook, self._columns = rulebook, columns
        self._parse = lru_cache(1)(read_table)  # as a long file is slow
        self._held = ExitStack()

    def read(self) -> Table:
        """Return the CSV's rounds, and then those of its side files."""
        with taking_turns(self.path):
            _, table = self._read_csv()
            rounds, opponents = table.rounds[:], table.opponents[:]
            for side in side_files(self.path):
                if side.is_waiting:
                    _, waiting = self._read_side(side.path)
                    rounds += waiting.rounds
                    opponents += waiting.opponents
        return table._replace(rounds=rounds, opponents=opponents)

    def open(self, say: Callable[[str], object]) -> None:
        """Get ready to add rounds, or refuse. Any news will go to `say`."""
        self._tell = say
        self._log = bytearray(SIDE_HEADER)  # all that the side file is to hold
        self._gone: Path | None = None  # one that is yet to be marked MOVED
        with taking_turns(self.path):
            self._add_side_files()
            self._side = new_side_file(self.path)
            try:
                why_unlocked = self._open_side_file()
            except OSError as error:
                raise unwritable(self.name, error) from None
        if why_unlocked:
            self._say(f"{self.name} cannot be locked ({why_unlocked}), so "
                      "use it in one game at a time.")
        for side in side_files(self.path):
            if side.is_elsewhere and side.is_waiting:
                self._say(
                    f"{side.path.name} is counted, and waits for "
                    f"{side.computer} to add it. If that computer is gone or "
                    f"renamed, take @{side.computer} out of the name.")
        self.is_saving = True

    def add(self, round_: Round, opponent: str) -> None:
        """Write a round to the side file. Trouble does not stop the game."""
        today = (datetime.now().astimezone().date().isoformat()
                 if DATE in self._columns else "")
        self._log += _side_row(round_, opponent, today)
        self.added += 1
        self._write_log()

    def close(self) -> bool:
        """Add this game's rounds to the CSV. Say whether all are there."""
        with suppress(OSError):  # it may have gone, as with `git stash -u`
            self.path.parent.mkdir(parents=True, exist_ok=True)
        self._write_log()
        if unsaved := self._log.count(b"\n", max(size_at(self._side) or 0,
                                                 len(SIDE_HEADER))):
            self._say(f"Not saved: the last {counted(unsaved, 'round')}.")
        with taking_turns(self.path):
            self._held.close()
            return self._add_side_files() and not unsaved

    def _say(self, news: str) -> None:
        self._tell(one_line(news))

    def _open_side_file(self) -> str:
        """Open it at its start. Say why it has no lock, if it has none."""
        self._side.touch()
        file = self._side.open("rb+", 0)
        self._held.close()
        self._file = self._held.enter_context(file)
        self._copy_permissions(self._side)
        return lock(self._file, self._side, self._held)

    def _catch_up(self) -> None:
        while (written := self._file.tell()) < len(self._log):
            self._file.write(self._log[written:written + 2**16])

    def _write_anew(self) -> None:
        """Make good a side file that has been replaced, or has gone.

        One that has gone may come back, as from `git stash`, so the game goes
        on under a new name, and marks the old one.
        """
        if not (self._gone or self._side.exists()):
            self._gone, self._side = self._side, new_side_file(self.path)
        self._open_side_file()
        self._catch_up()
        self._file.truncate()
        if self._gone:
            self._gone.with_suffix(MOVED).touch()
            self._gone = None

    def _write_log(self) -> None:
        try:
            if len(self._log) > LARGEST_FILE:
                raise OSError(0, f"the limit is {LARGEST_FILE >> 20} MiB")
            self._catch_up()
            if size_at(self._side) != len(self._log) or self._gone:
                self._write_anew()
        except OSError as error:
            if self.is_saving:
                self._say(f"Cannot save: {unwritable(self._side, error)}. The "
                          "game goes on, and will catch up if it can.")
            self.is_saving = False
        else:
            if not self.is_saving:
                self._say("Saving works again.")
            self.is_saving = True

    def _add_side_files(self) -> bool:
        """Add those of every game that has ended. Say whether that worked."""
        ended = [side for side in side_files(self.path) if side.has_ended]
        try:
            for side in ended:
                self._add(side)
            self._mend()
        except (OSError, UserError) as error:
            why = (unwritable(self.name, error) if isinstance(error, OSError)
                   else error)
            if waiting := ", ".join(each.path.name for each in ended
                                    if each.path.exists()):
                self._say(f"The rounds wait in {waiting}, and the next game "
                          f"will add them: {why}.")
                return False
        return True

    def _add(self, side: SideFile) -> None:
        side.settle()
        if not side.path.exists():
            return
        lines, _ = self._read_side(side.path)
        if len(lines) > 1:
            try:
                self._rewrite(side.path, csv.DictReader(lines))
            finally:
                side.settle()
        remove(side.path)

    def _rewrite(self, side: Path, rows: Iterable[dict[str, str]]) -> None:
        """Add rows so that, after a kill, the files show whether it was done.

        One rename both puts the new CSV in place and removes the draft.
        """
        self._mend()
        data, table = self._read_csv()
        more = table.missing + table.layout.encode(rows)
        _check_size(self.name, len(data) + len(more))
        draft, original = side.with_suffix(DRAFT), side.with_suffix(ORIGINAL)
        draft.touch()
        self._copy_permissions(draft)
        _append(draft, data + more)
        with suppress(OSError):  # some drives have no hard links
            os.link(self.path, original)
        patiently(side.rename, side.with_suffix(ADDING))
        if self.path.read_bytes() != data:
            raise UserError(f"another program is saving {self.name}")
        patiently(draft.replace, self.path)
        # The very same file goes back, with its owner and its other names.
        with suppress(OSError):
            if original.exists():
                _append(original, more)
                patiently(original.replace, self.path)

    def _mend(self) -> None:
        """Give a new CSV its header, and drop a line that was cut off."""
        data, table = self._read_csv()
        if data and not self.path.stat().st_mode & stat.S_IWUSR:
            raise UserError(f"{self.name} is read-only")
        # A spreadsheet may forbid nothing, and later save over the new rows.
        for mark in (each.format(self.path.name) for each in OPEN_MARKS):
            if self.path.with_name(mark).exists():
                raise UserError(f"{self.name} is open in a spreadsheet. If "
                                f"that has crashed, delete {mark}")
        with self.path.open("ab") as file:  # which Excel may forbid
            if table.size < len(data):
                file.truncate(table.size)
                self._say(f"The last line of {self.name} was cut off, and is "
                          f"set aside: {brief(table.torn)}")
            if not table.rounds:
                file.write(table.missing)

    def _read_csv(self) -> tuple[bytes, Table]:
        data = _read(self.name) if self.path.exists() else b""
        try:
            return data, self._parse(data, self._rulebook, self._columns)
        except BadLine as bad:
            raise bad.in_file(self.name) from None

    def _read_side(self, side: Path) -> tuple[list[str], Table]:
        file = side if side.exists() else side.with_suffix(ADDING)
        # A line with no end was never shown.
        data = b"".join(_read(file).rpartition(b"\n")[:2])
        try:
            return (data.decode(errors="replace").splitlines(),
                    read_table(data, self._rulebook))
        except BadLine as bad:
            raise bad.in_file(file) from None

    def _copy_permissions(self, to: Path) -> None:
        with suppress(OSError):
            to.chmod(self.path.stat().st_mode | stat.S_IWUSR)


@lru_cache(100)
def _side_row(round_: Round, opponent: str, date: str) -> bytes:
    return SIDE_LAYOUT.encode([row_of(round_, opponent, date)])


def _append(path: Path, data: bytes) -> None:
    with path.open("ab") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _read(name: str | Path) -> bytes:
    path = Path(name)
    try:
        refuse_unless_a_file(path)
        _check_size(name, path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"cannot read {name}: {error.strerror}") from None


def _check_size(name: str | Path, size: int) -> None:
    if size > LARGEST_FILE:
        raise UserError(f"{name} does not fit the limit of a saved game, "
                        f"{LARGEST_FILE >> 20} MiB")


def write_saved_game(path: Path, rounds: Iterable[Round]) -> None:
    """Write a whole new saved game, or refuse and leave nothing."""
    create(path, f"{','.join(COLUMNS)}\n".encode()
           + Layout().encode(map(row_of, rounds)))
