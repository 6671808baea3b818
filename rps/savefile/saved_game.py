"""Reading a saved game, and adding each new round to it exactly once.

While a game runs, its rounds are written to a separate "side file". The rounds
are added to the CSV when the game ends. After a crash, they are added when the
next game starts. The user can therefore edit the CSV during a game without
losing any rounds.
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
from rps.savefile.old_side_files import import_old_side_files, old_side_files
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
    file_size,
    folder_lock,
    lock,
    refuse_unless_a_file,
    retry_if_locked,
)
from rps.support.text import brief, counted, one_line

MAX_FILE_BYTES = 64 * 2**20  # over three million rounds
SIDE_LAYOUT = Layout((*COLUMNS, OPPONENT, DATE))
SIDE_HEADER = f"{','.join(SIDE_LAYOUT.columns)}\n".encode()
# The lock files that LibreOffice and Microsoft Office create for an open file.
LOCK_FILE_PATTERNS = (".~lock.{}#", "~${}")


class SavedGame:
    """The saved game in the CSV file `name`.

    If the file does not exist yet, it is created with these `columns`.
    """

    def __init__(self, name: str, rulebook: Rulebook,
                 columns: Sequence[str] = COLUMNS) -> None:
        self.name = os.path.expanduser(name)
        # Resolve symbolic links, so that a rewrite replaces the real file and
        # not the link.
        self.path = Path(os.path.realpath(self.name))
        self.is_saving = False
        self.added = 0  # how many rounds have been passed to add()
        self.waiting = 0  # how many rounds read() found in side files
        self._rulebook, self._columns = rulebook, columns
        # Cache the last result, because parsing a long file is slow.
        self._parse = lru_cache(1)(read_table)
        self._stack = ExitStack()

    def read(self) -> Table:
        """Return the rounds in the CSV, followed by those in side files."""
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
        """Return True if a game with this rulebook's moves has used this CSV.

        Only games played on this computer count. The caller warns before a
        game adds new moves, such as lizard, to a CSV. It uses this method to
        avoid repeating that warning.
        """
        return os.path.exists(self._moves_marker())

    def open(self, say: Callable[[str], object]) -> None:
        """Prepare to add rounds, or raise UserError.

        `say` is a function that shows a message to the user. It is stored, so
        that add() and close() can call it too.
        """
        self._notify = say
        # Keep this game's rows in memory too, so that a failed write can be
        # retried.
        self._log = bytearray(SIDE_HEADER)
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
            self._report_missing_files()
            self._stamp = _stamp_of(self.path)
            self._side = new_side_file(self.path)
            try:
                why_unlocked = self._open_side_file()
                self._flush_log()
            except OSError as error:
                self._stack.close()
                raise _no_side_folder(error) from None
        if why_unlocked:
            self._say(f"{self.name} cannot be locked ({why_unlocked}), so "
                      "use it in one game at a time.")
        self.is_saving = True

    def add(self, round_: Round, opponent: str) -> None:
        """Write a round to this game's temporary file, and report any failure.

        The round reaches the CSV when close() is called.
        """
        today = (datetime.now().astimezone().date().isoformat()
                 if DATE in self._columns else "")
        self._log += _side_row(round_, opponent, today)
        self.added += 1
        self._write_log()
        if self.added == 1 and not self._rulebook.has_rules_of(CLASSIC):
            with suppress(OSError):
                self._moves_marker().touch()

    def close(self) -> bool:
        """Add this game's rounds to the CSV. Return True if all are added."""
        self._write_log()
        written = max(file_size(self._side.path) or 0, len(SIDE_HEADER))
        if unsaved := self._log.count(b"\n", written):
            self._say(f"Not saved: the last {counted(unsaved, 'round')}.")
        with self._locked():
            self._stack.close()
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
        """Lock the CSV and the temporary files against other rps processes."""
        with folder_lock(side_folder() / "all"), folder_lock(self.path):
            yield

    def _say(self, message: str) -> None:
        self._notify(one_line(message))

    def _moves_marker(self) -> Path:
        moves = digest(ascii(sorted(self._rulebook.moves)).encode())
        return side_folder() / f"{key_of(self.path)}.{moves}.moves"

    def _open_side_file(self) -> str:
        """Open and lock this game's side file, ready to write at offset 0.

        Return "", or the reason why the file could not be locked.
        """
        make_side_folder()
        self._side.create()
        file = self._side.path.open("rb+", 0)
        self._stack.close()
        self._file = self._stack.enter_context(file)
        return lock(self._file, self._side.path, self._stack)

    def _flush_log(self) -> None:
        while (written := self._file.tell()) < len(self._log):
            self._file.write(self._log[written:written + 2**16])

    def _write_log(self) -> None:
        try:
            if len(self._log) > MAX_FILE_BYTES:
                raise OSError(0, f"the limit is {MAX_FILE_BYTES >> 20} MiB")
            self._flush_log()
            # If someone has removed or replaced the side file, write it again.
            if file_size(self._side.path) != len(self._log):
                self._open_side_file()
                self._flush_log()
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
        """Handle a missing CSV, by telling the user where the rounds are."""
        if self.added:
            self._say(_missing_file_message(self._side))
        else:
            with suppress(OSError):
                self._side.clean_up(is_added=True)

    def _report_missing_files(self) -> None:
        """Tell the user about rounds that are waiting for a missing CSV."""
        for side in labelled_side_files():
            has_rounds = (file_size(side.path) or 0) > len(SIDE_HEADER)
            if has_rounds and not (os.path.exists(side.csv)
                                   or is_locked(side.path)):
                self._say(_missing_file_message(side))

    def _add_side_files(self) -> tuple[int, bool]:
        """Move the rounds of finished games from temporary files to the CSV.

        Return (the number of rounds moved, whether all of them were moved).
        """
        added = 0
        try:
            import_old_side_files(self.path, self._csv_data(), _read,
                                  self._say)
            for side in self._finished_side_files():
                side.clean_up(side.is_added(self._csv_data()))
            for side in self._finished_side_files():
                added += self._add(side)
            self._prepare_csv()
        except (OSError, UserError) as error:
            why = (unwritable(self.name, error) if isinstance(error, OSError)
                   else error)
            if waiting := ", ".join(os.path.realpath(each.path)
                                    for each in self._finished_side_files()):
                self._say(f"The rounds wait in {waiting}, and the next game "
                          f"will add them: {why}.")
                return added, False
        return added, True

    def _finished_side_files(self) -> list[SideFile]:
        return [side for side in side_files(self.path)
                if not is_locked(side.path)]

    def _add(self, side: SideFile) -> int:
        """Move the rounds in `side` to the CSV, and return how many moved."""
        lines, table = self._parse_side(side.path, _read(side.path))
        if table.rounds:
            try:
                self._rewrite(side, csv.DictReader(lines))
            except (OSError, UserError):
                # Delete the files left by the failed rewrite. Keep them if the
                # CSV is missing (its drive may be unplugged), because a later
                # game will need them to tell whether the rounds were added.
                if self.path.exists():
                    side.clean_up(side.is_added(self._csv_data()))
                raise
        side.clean_up(is_added=True)
        return len(table.rounds)

    def _rewrite(self, side: SideFile, rows: Iterable[dict[str, str]]) -> None:
        """Add rows to the CSV in a way that is safe if rps is killed.

        The new contents are written to a draft, which then replaces the CSV.
        """
        self._prepare_csv()
        data, table = self._read_csv()
        more = table.missing + table.layout.encode(rows)
        _check_size(self.name, len(data) + len(more))
        side.draft.touch()
        with suppress(OSError):
            side.draft.chmod(self.path.stat().st_mode | stat.S_IWUSR)
        _append(side.draft, data + more)
        # Keep the old CSV under a second name, for the last step below.
        # Ignore a failure, because some drives don't support hard links.
        with suppress(OSError):
            os.link(self.path, side.original)
        side.mark_as_adding(data, data + more)
        if self.path.read_bytes() != data:
            raise UserError(f"another program is saving {self.name}")
        retry_if_locked(side.draft.replace, self.path)
        # The CSV is now a new file, so its owner may differ, and any hard
        # links still lead to the old file (`side.original`). To fix both,
        # append the same rows to the old file, and move it back into place.
        with suppress(OSError):
            if side.original.exists():
                _append(side.original, more)
                retry_if_locked(side.original.replace, self.path)

    def _prepare_csv(self) -> None:
        """Check that the CSV can be written, and make it ready for new rows.

        A new file is given its header. A last line that a crash cut short is
        removed.
        """
        data, table = self._read_csv()
        if data and not self.path.stat().st_mode & stat.S_IWUSR:
            raise UserError(f"{self.name} is read-only")
        # Refuse if a spreadsheet program has the CSV open, because its next
        # save would overwrite our new rows. Such a program may not lock the
        # CSV itself, so look for the lock file that it creates.
        for pattern in LOCK_FILE_PATTERNS:
            lock_file = pattern.format(self.path.name)
            if self.path.with_name(lock_file).exists():
                raise UserError(f"{self.name} is open in a spreadsheet. If "
                                f"that has crashed, delete {lock_file}")
        # On Windows, this fails if Excel has the file open.
        with self.path.open("ab") as file:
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
        # Drop the last line if it is unfinished. The user never saw that
        # round, because a round is saved before it is shown.
        data = b"".join(data.rpartition(b"\n")[:2])
        try:
            return (data.decode(errors="replace").splitlines(),
                    read_table(data, self._rulebook))
        except BadLine as bad:
            raise bad.in_file(file) from None


def check_side_folder() -> None:
    """Create the folder in which rounds wait until their game ends.

    Raise UserError if the folder cannot be written to.
    """
    try:
        make_side_folder()
        if not os.access(side_folder(), os.W_OK):
            raise OSError(0, "it is read-only")
    except OSError as error:
        raise _no_side_folder(error) from None


def _no_side_folder(error: OSError) -> UserError:
    return UserError(f"cannot write {side_folder()}, where rounds wait until "
                     f"a game ends: {error.strerror}")


def _missing_file_message(side: SideFile) -> str:
    return (f"{side.csv} has gone. The rounds wait in "
            f"{os.path.realpath(side.path)}. Once the file is back, the next "
            "game with it will add them.")


def _stamp_of(path: Path) -> tuple[int, int] | None:
    """Return a file's size and modification time, or None if it is missing."""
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
    if size > MAX_FILE_BYTES:
        raise UserError(f"{name} does not fit the limit of a saved game, "
                        f"{MAX_FILE_BYTES >> 20} MiB")


def write_saved_game(path: Path, rounds: Iterable[Round]) -> None:
    """Write the rounds to a new file, or raise UserError and write nothing."""
    create(path, f"{','.join(COLUMNS)}\n".encode()
           + Layout().encode(map(row_of, rounds)))
