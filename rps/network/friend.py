"""The friend, as an ordinary Player. Neither side can see a move too soon.

In a round, each side sends a hash of its move, and opens it only when it has
the other's hash.
"""

import re
from collections.abc import Callable
from time import monotonic

from rps.console.prompt import Quit
from rps.console.seal import new_nonce, seal
from rps.network import link
from rps.network.desk import Desk
from rps.network.link import Gone, Link
from rps.network.wire import FIELDS, HOST, OTHER_SIDE, Message, Nonsense
from rps.players import HumanPlayer, Player
from rps.seats import AnyPlayer
from rps.support.errors import UserError
from rps.support.text import YOU, brief, one_line

LONGEST_NAME = 40
GLANCE, NOTICEABLE = 0.05, 0.3  # seconds of waiting


class Friend(Player):
    """Plays whatever the other side of a `link` has sealed."""

    name = "your friend"
    is_a_person = False

    def __init__(self, link_: Link, desk: Desk, has_a_person: bool) -> None:
        self._link, self._desk = link_, desk
        self._has_a_person = has_a_person  # on this side
        self._games = self._round = 0
        self._has_parted, self._last_news = False, ""
        link_.tell = self._hear_news

    def introduce(self, my_name: str) -> None:
        """Wait for the friend, and learn who they are."""
        self._link.send("player", name=my_name[:LONGEST_NAME],
                        person=self._has_a_person)
        player = self.expect("player")
        name = one_line(player["name"].strip()[:LONGEST_NAME])
        self.name = name if name not in ("", YOU) else "Friend"
        if self.name == my_name:
            self.name += f" ({OTHER_SIDE[self._link.end.side]})"
        self.is_a_person = player["person"]

    def begin_game(self) -> None:
        self._games, self._round = self._games + 1, 0

    def say_if_moved(self) -> None:
        if self._link.unread and self._last_news == "seal":
            self._desk.interject(f"{self.name} has moved.")

    def play_against(self, my_move: str) -> str:
        """Seal this side's move, and return it."""
        self._round += 1
        self._opening = {"move": my_move, "nonce": new_nonce()}
        self._link.send("seal", hash=self._seal(self._link.end.side,
                                                self._opening))
        return my_move

    def move(self) -> str:
        sealed = self.expect("seal", f"Waiting for {self.name} to move.")
        self._link.send("open", **self._opening)
        try:
            opened = self.expect("open", f"Waiting for {self.name} to show.")
        except Quit:
            if self._link.ending and not self._link.is_holding_back:
                raise UserError(
                    f"{self.name} left round {self._round} unopened, after "
                    "your move was shown, and so forfeits the game.") from None
            self._desk.interject(f"Round {self._round} was left unopened.")
            raise
        move = opened["move"]
        if move not in self.rulebook.moves:
            raise self._foul(f"opened {brief(move)}, which is not a move")
        if not re.fullmatch("[0-9a-f]{32}", opened["nonce"]) or (
                sealed["hash"] != self._seal(OTHER_SIDE[self._link.end.side],
                                             opened)):
            raise self._foul(f"opened {move}, which is not what was sealed")
        return str(move)

    def expect(self, kinds: str, waiting: str = "") -> Message:
        """Wait for a message of one of these types, or raise Quit."""
        began = monotonic()
        try:
            while not (message := self._link.receive(GLANCE)):
                if monotonic() - began > NOTICEABLE:
                    if waiting:
                        self._desk.interject(waiting)
                    waiting = ""
                    self._desk.look_for_quit()
        except Gone as gone:
            self._say_why_it_is_over(gone)
            raise Quit from None
        except Nonsense as nonsense:
            raise self._foul(f"sent {nonsense}") from None
        if message["type"] not in kinds.split():
            raise self._foul(f"sent {message['type']} out of turn")
        return message

    def say_if_gone(self) -> None:
        if self._link.ending:
            self._say_why_it_is_over(self._link.ending)

    def _say_why_it_is_over(self, ending: Exception) -> None:
        """Say that the friend has gone, or raise what they have done."""
        if isinstance(ending, Nonsense):
            raise self._foul(f"sent {ending}")
        if not self._has_parted:
            self._has_parted = True
            sealed = " Their last round was left unopened." * (
                self._link.unread > 0 and self._last_news == "seal")
            self._desk.interject(f"{self.name} {ending}.{sealed}")

    def _seal(self, side: str, opening: Message) -> str:
        """Bind a move to its game, its round and its side."""
        end = self._link.end
        ids = [end.id, end.friend_id][::1 if end.side == HOST else -1]
        return seal(*ids, self._games, self._round, side, opening["move"],
                    opening["nonce"])

    def _foul(self, what: str) -> UserError:
        when = f" in round {self._round}" * bool(self._round)
        return UserError(f"{self.name} {what}{when}, and so forfeits the "
                         "game.")

    def _hear_news(self, news: str) -> None:
        """This is called on the link's thread."""
        if news in FIELDS:
            self._last_news = news
        if news == link.ENDED:
            self._desk.wake()
        elif news == link.LOST:
            self._desk.interject("The connection is lost. Waiting up to "
                                 f"{link.PATIENCE:.0f} s for it to come back.")
        elif news == link.BACK:
            self._desk.interject("The connection is back.")
        elif news == "seal" and self._desk.is_asking:
            self.say_if_moved()


class Person(HumanPlayer):
    """A person, whose every move is first given to `seal`."""

    def __init__(self, name: str, seal_: Callable[[str], str]) -> None:
        super().__init__(name)
        self._seal = seal_

    def move(self) -> str:
        return self._seal(super().move())


class Program:
    """The same, for a bot."""

    def __init__(self, name: str, bot: AnyPlayer,
                 seal_: Callable[[str], str]) -> None:
        self.name, self._bot, self._seal = name, bot, seal_

    def move(self) -> str:
        return self._seal(self._bot.move())

    def learn(self, my_move: str, their_move: str) -> None:
        self._bot.learn(my_move, their_move)
