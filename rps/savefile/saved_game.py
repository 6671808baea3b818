"""A saved game, to which every round is added exactly once.

While a game runs, its rounds go to a side file of its own. They are added to
the CSV when the game ends, or at the next start after a crash. No spreadsheet
can have opened them before that, so any edit to the CSV is simply kept.
"""

import csv
import os
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from rps.rules import CLASSIC, Round, Rulebook
from rps.savefile.old_side_files import old_side_files, take_in
from rps.savefile.side_files import (
    SideFile,
    digest,
    is_locked,
    key_of,
    labelled_side_files,
    make_side_folder,
    new_side_file,
    side_files,
    side_folder,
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
        self.added = 0  # rounds, by this game
        self.waiting = 0  # rounds that read() found in side files
        self._rulebook, self._columns = rulebook, columns
        self._parse = lru_cache(1)(read_table)  # as a long file is slow
        self._held = ExitStack()

    def read(self) -> Table:
        """Return the CSV's rounds, and then those of its side files."""
        with self._locked():
            data, table = self._read_csv()
            rounds, opponents = table.rounds[:], table.opponents[:]
            files = {rows.side: (rows.file, rows.data)
                     for rows in old_side_files(self.path, data, _read)}
            for side in side_files(self.path):
                files.pop(side, None)
                if not side.is_added(data):
                    files[side] = side.path, _read(side.path)
            for side in sorted(files):
                _, waiting = self._parse_side(*files[side])
                rounds += waiting.rounds
                opponents += waiting.opponents
        self.waiting = len(rounds) - len(table.rounds)
        return table._replace(rounds=rounds, opponents=opponents)

    def has_had_these_moves(self) -> bool:
        """Say whether this computer has saved a game of these moves here."""
        return os.path.exists(self._moves_marker())

    def open(self, say: Callable[[str], object]) -> None:
        """Get ready to add rounds, or refuse. Any news will go to `say`."""
        self._tell = say
        self._log = bytearray(SIDE_HEADER)  # all that the side file is to hold
        if not self.path.parent.is_dir():
            raise unwritable(self.name, FileNotFoundError())
        check_side_folder()
        with self._locked():
            is_new = not self.path.exists()
            if added := self._add_side_files()[0]:
                self._say(
                    f"{counted(added, 'round')} from an earlier game had been "
                    f"waiting for {self.name}, and "
                    f"{'is' if added == 1 else 'are'} now added to "
                    f"{'a new' if is_new else 'the'} file of that name.")
            self._tell_of_files_that_have_gone()
            self._stamp = _stamp_of(self.path)
            self._side = new_side_file(self.path)
            try:
                why_unlocked = self._open_side_file()
                self._catch_up()
            except OSError as error:
                self._held.close()
                raise _no_side_folder(error) from None
        if why_unlocked:
            self._say(f"{self.name} cannot be locked ({why_unlocked}), so "
                      "use it in one game at a time.")
        self.is_saving = True

    def add(self, round_: Round, opponent: str) -> None:
        """Write a round to the side file. Trouble does not stop the game."""
        today = (datetime.now().astimezone().date().isoformat()
                 if DATE in self._columns else "")
        self._log += _side_row(round_, opponent, today)
        self.added += 1
        self._write_log()
        if self.added == 1 and not self._rulebook.has_rules_of(CLASSIC):
            with suppress(OSError):
                self._moves_marker().touch()

    def close(self) -> bool:
        """Add this game's rounds to the CSV. Say whether all are there."""
        self._write_log()
        written = max(size_at(self._side.path) or 0, len(SIDE_HEADER))
        if unsaved := self._log.count(b"\n", written):
            self._say(f"Not saved: the last {counted(unsaved, 'round')}.")
        with self._locked():
            self._held.close()
            stamp = _stamp_of(self.path)
            if stamp is None:
                self._leave_waiting()
                return False
            added, is_done = self._add_side_files()
        if added and stamp != self._stamp:
            self._say(f"{self.name} was changed or replaced during the game. "
                      f"The file that now has that name has been given "
                      f"{counted(added, 'round')}.")
        return is_done and not unsaved

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Keep every other rps from the side files, and from the CSV."""
        with taking_turns(side_folder() / "all"), taking_turns(self.path):
            yield

    def _say(self, news: str) -> None:
        self._tell(one_line(news))

    def _moves_marker(self) -> Path:
        moves = digest(ascii(sorted(self._rulebook.moves)).encode())
        return side_folder() / f"{key_of(self.path)}.{moves}.moves"

    def _open_side_file(self) -> str:
        """Open it at its start. Say why it has no lock, if it has none."""
        make_side_folder()
        self._side.create()
        file = self._side.path.open("rb+", 0)
        self._held.close()
        self._file = self._held.enter_context(file)
        return lock(self._file, self._side.path, self._held)

    def _catch_up(self) -> None:
        while (written := self._file.tell()) < len(self._log):
            self._file.write(self._log[written:written + 2**16])

    def _write_log(self) -> None:
        try:
            if len(self._log) > LARGEST_FILE:
                raise OSError(0, f"the limit is {LARGEST_FILE >> 20} MiB")
            self._catch_up()
            if size_at(self._side.path) != len(self._log):  # it was removed
                self._open_side_file()
                self._catch_up()
                self._file.truncate()
        except OSError as error:
            if self.is_saving:
                why = unwritable(self._side.path, error)
                self._say(f"Cannot save: {why}. The game goes on, and will "
                          "catch up if it can.")
            self.is_saving = False
        else:
            if not self.is_saving:
                self._say("Saving works again.")
            self.is_saving = True

    def _leave_waiting(self) -> None:
        """Say where the rounds are, now that the CSV has gone."""
        if self.added:
            self._say(_has_gone(self._side))
        else:
            with suppress(OSError):
                self._side.clear_up(is_added=True)

    def _tell_of_files_that_have_gone(self) -> None:
        """Mention other games' rounds, as their file may have been moved."""
        for side in labelled_side_files():
            has_rounds = (size_at(side.path) or 0) > len(SIDE_HEADER)
            if has_rounds and not (os.path.exists(side.csv)
                                   or is_locked(side.path)):
                self._say(_has_gone(side))

    def _add_side_files(self) -> tuple[int, bool]:
        """Add those of every game that has ended.

        Return the number of rounds added, and whether none is left waiting.
        """
        added = 0
        try:
            take_in(self.path, self._csv_data(), _read, self._say)
            for side in self._ended():
                side.clear_up(side.is_added(self._csv_data()))
            for side in self._ended():
                added += self._add(side)
            self._mend()
        except (OSError, UserError) as error:
            why = (unwritable(self.name, error) if isinstance(error, OSError)
                   else error)
            if waiting := ", ".join(os.path.realpath(each.path)
                                    for each in self._ended()):
                self._say(f"The rounds wait in {waiting}, and the next game "
                          f"will add them: {why}.")
                return added, False
        return added, True

    def _ended(self) -> list[SideFile]:
        return [side for side in side_files(self.path)
                if not is_locked(side.path)]

    def _add(self, side: SideFile) -> int:
        """Add one side file to the CSV, and return its number of rounds."""
        lines, table = self._parse_side(side.path, _read(side.path))
        if table.rounds:
            try:
                self._rewrite(side, csv.DictReader(lines))
            except (OSError, UserError):
                if self.path.exists():  # or else its drive may have gone
                    side.clear_up(side.is_added(self._csv_data()))
                raise
        side.clear_up(is_added=True)
        return len(table.rounds)

    def _rewrite(self, side: SideFile, rows: Iterable[dict[str, str]]) -> None:
        """Add rows in such a way that a kill leaves the CSV whole."""
        self._mend()
        data, table = self._read_csv()
        more = table.missing + table.layout.encode(rows)
        _check_size(self.name, len(data) + len(more))
        side.draft.touch()
        with suppress(OSError):
            side.draft.chmod(self.path.stat().st_mode | stat.S_IWUSR)
        _append(side.draft, data + more)
        with suppress(OSError):  # some drives have no hard links
            os.link(self.path, side.original)
        side.mark_as_adding(data, data + more)
        if self.path.read_bytes() != data:
            raise UserError(f"another program is saving {self.name}")
        patiently(side.draft.replace, self.path)
        # The very same file goes back, with its owner and its other names.
        with suppress(OSError):
            if side.original.exists():
                _append(side.original, more)
                patiently(side.original.replace, self.path)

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

    def _csv_data(self) -> bytes:
        return _read(self.name) if self.path.exists() else b""

    def _read_csv(self) -> tuple[bytes, Table]:
        data = self._csv_data()
        try:
            return data, self._parse(data, self._rulebook, self._columns)
        except BadLine as bad:
            raise bad.in_file(self.name) from None

    def _parse_side(self, file: Path, data: bytes) -> tuple[list[str], Table]:
        # A line with no end was never shown.
        data = b"".join(data.rpartition(b"\n")[:2])
        try:
            return (data.decode(errors="replace").splitlines(),
                    read_table(data, self._rulebook))
        except BadLine as bad:
            raise bad.in_file(file) from None


def check_side_folder() -> None:
    """Make the folder for side files, or refuse if it cannot be written."""
    try:
        make_side_folder()
        if not os.access(side_folder(), os.W_OK):
            raise OSError(0, "it is read-only")
    except OSError as error:
        raise _no_side_folder(error) from None


def _no_side_folder(error: OSError) -> UserError:
    return UserError(f"cannot write {side_folder()}, where rounds wait until "
                     f"a game ends: {error.strerror}")


def _has_gone(side: SideFile) -> str:
    return (f"{side.csv} has gone. The rounds wait in "
            f"{os.path.realpath(side.path)}. Once the file is back, the next "
            "game with it will add them.")


def _stamp_of(path: Path) -> tuple[int, int] | None:
    """Return what differs once a file is changed, or None if it has gone."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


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
