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
from rps.support.errors import UserError, require, unwritable
from rps.support.files import create, lock, refuse_unless_a_file, taking_turns
from rps.support.text import brief, counted, one_line

LARGEST_FILE = 64 * 2**20  # bytes: over three million rounds
SIDE_LAYOUT = Layout((*COLUMNS, OPPONENT, DATE))
SIDE_HEADER = f"{','.join(SIDE_LAYOUT.columns)}\n".encode()
# The endings of a side file, and of the files that adding it takes.
WAITING, ADDING, DRAFT, ORIGINAL = ".rounds", ".adding", ".draft", ".original"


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
            for side in self._side_files():
                if _is_waiting(side):
                    _, waiting = self._read_side(side)
                    rounds += waiting.rounds
                    opponents += waiting.opponents
        return table._replace(rounds=rounds, opponents=opponents)

    def open(self, say: Callable[[str], object]) -> None:
        """Get ready to add rounds, or refuse. Any news will go to `say`."""
        self._tell = say
        self._log = bytearray(SIDE_HEADER)  # all that the side file is to hold
        with taking_turns(self.path):
            try:
                self._open_side_file()
            except OSError as error:
                raise unwritable(self.name, error) from None
            self._add_side_files()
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
        self._write_log()
        if unsaved := self._log.count(b"\n", max(self._file.tell(),
                                                 len(SIDE_HEADER))):
            self._say(f"Not saved: the last {counted(unsaved, 'round')}.")
        with taking_turns(self.path):
            self._held.close()
            return self._add_side_files() and not unsaved

    def _say(self, news: str) -> None:
        self._tell(one_line(news))

    def _open_side_file(self) -> None:
        now = datetime.now().astimezone()
        self._side = self.path.with_name(
            f"{self.path.name}.{now:%Y%m%d%H%M%S%f}-{os.getpid()}{WAITING}")
        self._file = self._held.enter_context(self._side.open("xb", 0))
        self._copy_permissions(self._side)
        self._warning = lock(self._file, self._side, self._held)
        if self._warning:
            self._say(f"{self.name} cannot be locked ({self._warning}), so "
                      "use it in one game at a time.")

    def _write_log(self) -> None:
        try:
            if not self._side.exists():
                if self._warning:  # so another game has added it to the CSV
                    del self._log[len(SIDE_HEADER):self._file.tell()]
                with taking_turns(self.path):
                    self._open_side_file()
            if len(self._log) > LARGEST_FILE:
                raise OSError(0, f"the limit is {LARGEST_FILE >> 20} MiB")
            while (written := self._file.tell()) < len(self._log):
                self._file.write(self._log[written:written + 2**16])
        except OSError as error:
            if self.is_saving:
                self._say(f"Cannot save: {unwritable(self._side, error)}. The "
                          "game goes on, and will catch up if it can.")
            self.is_saving = False
        else:
            if not self.is_saving:
                self._say("Saving works again.")
            self.is_saving = True

    def _side_files(self) -> list[Path]:
        """List them, oldest first, each by its name while it waits."""
        sides = set()
        with suppress(OSError):
            for file in self.path.parent.iterdir():
                owner, _, number = file.stem.rpartition(".")
                if file.suffix in (WAITING, ADDING) and (
                        number.replace("-", "").isdecimal()
                        and file.with_name(owner or "?") == self.path):
                    sides.add(file.with_suffix(WAITING))
        return sorted(sides)

    def _add_side_files(self) -> bool:
        """Add those of every game that has ended. Say whether that worked."""
        ended = [side for side in self._side_files() if not _is_in_use(side)]
        try:
            for side in ended:
                self._add(side)
            self._mend()
        except (OSError, UserError) as error:
            why = (unwritable(self.name, error) if isinstance(error, OSError)
                   else error)
            if waiting := ", ".join(each.name for each in ended
                                    if each.exists()):
                self._say(f"The rounds wait in {waiting}, and the next game "
                          f"will add them: {why}.")
                return False
        return True

    def _add(self, side: Path) -> None:
        _settle(side)
        if not side.exists():
            return
        lines, _ = self._read_side(side)
        if len(lines) > 1:
            try:
                self._rewrite(side, csv.DictReader(lines))
            finally:
                _settle(side)
        side.unlink(missing_ok=True)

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
        side.rename(side.with_suffix(ADDING))
        if self.path.read_bytes() != data:
            raise UserError(f"another program is saving {self.name}")
        draft.replace(self.path)
        # The very same file goes back, with its owner and its other names.
        with suppress(OSError):
            if original.exists():
                _append(original, more)
                original.replace(self.path)

    def _mend(self) -> None:
        """Give a new CSV its header, and drop a line that was cut off."""
        data, table = self._read_csv()
        if data and not self.path.stat().st_mode & stat.S_IWUSR:
            raise UserError(f"{self.name} is read-only")
        # LibreOffice forbids nothing, and would later save over the new rows.
        if (mark := self.path.with_name(f".~lock.{self.path.name}#")).exists():
            raise UserError(f"{self.name} is open in a spreadsheet, as "
                            f"{mark.name} shows")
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
            raise UserError(f"{self.name}, {bad}") from None

    def _read_side(self, side: Path) -> tuple[list[str], Table]:
        file = side if side.exists() else side.with_suffix(ADDING)
        # A line with no end was never shown.
        data = b"".join(_read(file).rpartition(b"\n")[:2])
        try:
            return (data.decode(errors="replace").splitlines(),
                    read_table(data, self._rulebook))
        except BadLine as bad:
            raise UserError(f"{file}, {bad}") from None

    def _copy_permissions(self, to: Path) -> None:
        with suppress(OSError):
            to.chmod(self.path.stat().st_mode | stat.S_IWUSR)


def _is_in_use(side: Path) -> bool:
    with ExitStack() as held:
        try:
            lock(held.enter_context(side.open("rb+", 0)), side, held)
        except OSError as error:  # perhaps it is another user's
            return not isinstance(error, FileNotFoundError)
    return False


def _is_waiting(side: Path) -> bool:
    return side.exists() or side.with_suffix(DRAFT).exists()


def _settle(side: Path) -> None:
    """Clear up after adding a side file, however far that went."""
    adding = side.with_suffix(ADDING)
    if adding.exists() and _is_waiting(side):
        adding.rename(side)
    for ending in (ORIGINAL, DRAFT, ADDING):
        side.with_suffix(ending).unlink(missing_ok=True)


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


def default_file() -> Path:
    """Return where the arcade keeps its rounds. It need not exist yet."""
    require("finding the arcade's file", "platformdirs")
    from platformdirs import user_data_path  # absent from a bare clone

    return user_data_path("rps", appauthor=False) / "arcade.csv"
