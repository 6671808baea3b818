"""SaveFile: a watcher that writes each round before it is shown."""

import os
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from rps.console.text import YOU, brief, counted, one_line
from rps.errors import Refusal
from rps.game import Game
from rps.ledger import Ledger
from rps.rules import Round
from rps.savefile.edits import rounds_covered
from rps.savefile.layout import COLUMNS, DATE, OPPONENT
from rps.savefile.reading import check_size, shown, table_in
from rps.savefile.table import Table
from rps.seats import seed_players

ROUNDS_RELEARNED = 1_000  # the latest, which players hear again on resuming


class SaveFile:
    """Gives a new `game` the rounds in a file, and watches it for more.

    A new file gets `extra_columns` too, of "opponent" and "date". The first
    is filled in any file that has it, and the second only if asked for here.
    """

    def __init__(self, path: str, game: Game, seed: int | None,
                 extra_columns: Sequence[str] = ()) -> None:
        self._game, self._say = game, game.commentator.say
        self._columns = (*COLUMNS, *extra_columns)
        name = game.commentator.names[2]
        self._opponent = "human" if name == YOU else name
        self._ledger = Ledger(Path(os.path.expanduser(path)), "game")
        self._path = shown(self._ledger.path)
        try:
            table = self._load()
            self._resume(table, seed)
        except BaseException:
            self._ledger.close()
            raise
        # All that the file should hold. It has the first `_saved` of them.
        self.rounds, self._opponents = table.rounds, table.opponents
        self._saved = self._at_start = len(self.rounds)
        self._heard = len(game.rounds)  # of the game's, which are in those
        self._stamp = self._ledger.stamp()  # of the file, when last seen
        self._spoilt = ""  # why it could not be read then
        self._is_saving, self._is_writing = True, False
        # First, so that no round that has been shown can be lost.
        game.watchers.insert(0, self._watch)
        self._say(f"Resuming {self._path} after "
                  f"{counted(self._saved, 'round')}." if self._saved
                  else f"Saving every round to {self._path}.")

    @property
    def opponents(self) -> list[str]:
        """Who played each of `rounds`; empty, if the file does not say."""
        return self._opponents if OPPONENT in self._layout.columns else []

    def close(self) -> None:
        """Try once more to save, and say what could not be."""
        self._save()
        self._ledger.close()
        if self._spoilt:
            played = len(self._game.rounds) - self._at_start
            self._say(f"{self._path} cannot be read, so it may lack any of "
                      f"the {counted(played, 'round')} of this game.")
        if unsaved := len(self.rounds) - self._saved:
            self._say(f"Not saved: the last {counted(unsaved, 'round')}.")

    def _watch(self, game: Game, _: Round) -> None:
        if self._is_saving or game.prompts:  # programs would retry too often
            self._save()

    def _save(self) -> None:
        new, heard = self._game.rounds[self._heard:], len(self._game.rounds)
        self._opponents += [self._opponent] * len(new)
        self.rounds += new
        self._heard = heard
        try:
            # Reading is slow, so only a file that has changed is read again.
            if self._ledger.stamp() != self._stamp:
                self._take_up_edit()
            if self._spoilt:
                raise Refusal(self._spoilt)
            self._write()
        except Refusal as trouble:
            if self._is_saving:
                self._say(f"Cannot save: {one_line(str(trouble))}. The game "
                          "goes on, and the file will catch up if it can.")
            self._is_saving = False
            return
        if not self._is_saving:
            self._say(f"Saving works again: {self._path} has caught up.")
        self._is_saving = True

    def _write(self) -> None:
        today = (datetime.now().astimezone().date().isoformat()
                 if DATE in self._columns else "")
        data = self._layout.encode("".join(
            self._layout.row(self.rounds[place], self._opponents[place], today)
            for place in range(self._saved, len(self.rounds))))
        check_size(self._ledger.path, self._ledger.size + len(data))
        self._is_writing = True  # and still so, if Ctrl-C comes now
        try:
            self._ledger.append(data)
        except Refusal:
            if not self._ledger.has_changed():  # a write that was undone
                self._stamp = self._ledger.stamp()
            self._is_writing = False
            raise
        self._saved, self._stamp = len(self.rounds), self._ledger.stamp()
        self._is_writing = False

    def _take_up_edit(self) -> None:
        """Carry on in a file that another program has saved."""
        self._ledger.reopen()
        stamp = self._ledger.stamp()
        try:
            table = self._load()
        except Refusal as trouble:
            self._stamp, self._spoilt = stamp, str(trouble)
            return
        had = self.rounds if self._is_writing else self.rounds[:self._saved]
        covered = rounds_covered(table.rounds, had, min(self._at_start,
                                                        len(had)))
        self._report_edit(table.rounds, had, covered)
        self._saved = len(table.rounds)
        self.rounds = table.rounds + self.rounds[covered:]
        self._opponents = table.opponents + self._opponents[covered:]
        self._stamp, self._spoilt = self._ledger.stamp(), ""

    def _report_edit(self, copy: list[Round], had: list[Round],
                     covered: int) -> None:
        if lacking := len(had) - covered:
            self._say(f"{self._path} was saved over without its last "
                      f"{counted(lacking, 'round')}. Adding "
                      f"{'it' if lacking == 1 else 'them'} back at the end.")
        if gone := Counter(had[:covered]) - Counter(copy):
            rounds = ", ".join(f"{counted(times, 'round')} of {one} against "
                               f"{two}" for (one, two, _), times
                               in gone.items())
            self._say(f"The edit to {self._path} is kept. No longer in the "
                      f"file: {rounds}.")

    def _load(self) -> Table:
        """Read the file, and leave it ready for the next row."""
        ledger = self._ledger
        check_size(ledger.path, ledger.size)
        table = table_in(ledger.path, ledger.read(), self._game.rulebook,
                         self._columns)
        if table.size < ledger.size:
            ledger.cut(table.size)
            self._say(f"The last line of {self._path} was cut off, and is set "
                      f"aside: {brief(table.torn)}")
        self._layout = table.layout
        ledger.append(table.missing)
        return table

    def _resume(self, table: Table, seed: int | None) -> None:
        game, rounds = self._game, table.rounds
        for round_ in rounds:
            game.record(round_)
        if set(table.opponents) != {self._opponent}:
            game.inherited = game.score
        if rounds and seed is not None:  # or they would play the same again
            seed_players(game.p1, game.p2, f"{seed} after {len(rounds)}")
        for move1, move2, _ in rounds[-ROUNDS_RELEARNED:]:
            game.p1.learn(move1, move2)
            game.p2.learn(move2, move1)
