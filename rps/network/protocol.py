"""The protocol as a state machine, with no sockets, threads or clocks.

Each method takes one thing that has happened, and returns the messages to send
and the events to report.

In a round, each side sends a seal, which is a hash of its move. The guest then
opens its move. The host records the round, and only then opens its own. So the
host's record is never behind, and a guest who returns is sent what it lacks.
"""

import re
from enum import Enum, auto
from typing import NamedTuple

from rps.console.commitment import new_nonce, seal
from rps.match import Ending, Match
from rps.network.messages import (
    GUEST,
    HOST,
    OTHER_SIDE,
    Message,
    ProtocolError,
)
from rps.rules import CLASSIC, Round, Rulebook
from rps.rules_file.stored import LARGEST_FILE
from rps.support.text import brief, one_line

LONGEST_NAME = 40  # characters


class Event(Enum):
    JOINED = auto()  # both sides are up to date, at first or after a loss
    LOST = auto()  # the connection has gone, and may come back
    FRIEND_MOVED = auto()
    CLOSED = auto()  # nothing more can happen


class Stop(Enum):
    """Why play has stopped, as far as one side knows."""

    I_LEFT = auto()
    FRIEND_LEFT = auto()
    LOST = auto()  # the guest cannot get back in
    VIOLATION = auto()  # the friend has broken the protocol
    FORFEIT = auto()  # the friend has opened a false move


class Reaction(NamedTuple):
    messages: list[Message]
    events: list[Event]


class Terms(NamedTuple):
    """What the host has chosen to play."""

    game: str
    rules: str  # empty, if the game has a name
    ending: Ending


class Opening(NamedTuple):
    move: str
    nonce: str


class Record:
    """The rounds of one match, with this side as player 1."""

    def __init__(self, ending: Ending, has_a_person: bool) -> None:
        self.rounds: list[Round] = []
        self.score = (0, 0)
        self.match = Match(self, ending, has_a_person)

    def add(self, round_: Round) -> None:
        self.rounds.append(round_)
        mine, theirs = self.score
        if round_.winner == 1:
            self.score = (mine + 1, theirs)
        elif round_.winner == 2:
            self.score = (mine, theirs + 1)


class Side:
    """What the host and the guest have in common."""

    role: str

    def __init__(self, name: str, is_a_person: bool) -> None:
        self.id = new_nonce()
        self.terms: Terms | None = None
        self.records: list[Record] = []  # one for each match
        self.friend_name, self.friend_is_a_person = "", False
        self.is_ready = False  # True while connected and up to date
        self.is_closed = False
        self.stop: Stop | None = None
        self.offence = ""  # what the friend did, for a violation or a forfeit
        self.has_shown_move = False  # in a round that is not yet recorded
        self.their_seal = ""  # for the round under way
        self._introduction = {"id": self.id, "person": is_a_person,
                              "name": one_line(name)[:LONGEST_NAME]}
        self._host_id, self._rulebook = self.id, CLASSIC
        self._opening: Opening | None = None  # for the round under way
        self._wants_rematch = False
        # Whether each side's goodbye finishes a match that has no set end.
        self._my_bye: bool | None = None
        self._their_bye: bool | None = None
        self._has_heard_done = False
        self._reaction = Reaction([], [])

    def is_finished(self) -> bool:
        """Say whether the latest match has a result."""
        match = self.records[-1].match
        has_agreed = self._has_heard_done and self._my_bye and self._their_bye
        return match.is_over() or bool(has_agreed and not (
            match.ending.is_set() or self.has_shown_move))

    def connect(self) -> Reaction:
        """Start on a new connection."""
        return self._react()

    def disconnect(self) -> Reaction:
        was_ready, self.is_ready = self.is_ready, False
        if self._their_bye is not None:
            self._close(Stop.FRIEND_LEFT)
        elif was_ready and not self.stop:
            self._reaction.events.append(Event.LOST)
        return self._react()

    def receive(self, message: Message) -> Reaction:
        """Act on a message, or raise ProtocolError if it is out of turn."""
        kind = message["type"]
        if not self.is_closed:
            if kind not in self._expected():
                raise ProtocolError(f"{kind} out of turn")
            getattr(self, f"_on_{kind}")(message)
        return self._react()

    def play(self, move: str) -> Reaction:
        """Commit to a move for the round under way."""
        if not (self.stop or self._opening):
            self._opening = Opening(move, new_nonce())
            self._send_seal()
        return self._react()

    def offer_rematch(self) -> Reaction:
        self._wants_rematch = True
        self._pursue_rematch()
        return self._react()

    def leave(self, finish: bool) -> Reaction:
        """Say goodbye. With `finish`, an open match ends by its score."""
        if not self.stop:
            self.stop, self._my_bye = Stop.I_LEFT, finish
            self._send_if_ready("bye", finish=finish)
        return self._react()

    def abandon(self, why: Stop, offence: str = "") -> Reaction:
        """Stop at once, with no goodbye."""
        self._close(why, offence)
        return self._react()

    def _expected(self) -> set[str]:
        """Return the types of message that the friend may send now."""
        if self._their_bye is not None:
            return {"done"}
        if self.their_seal or self.records[-1].match.is_over():
            return {"bye"}
        return {"bye", "seal"}

    def _on_seal(self, message: Message) -> None:
        if not re.fullmatch("[0-9a-f]{64}", message["hash"]):
            raise ProtocolError("a seal that is not a hash")
        self.their_seal = message["hash"]
        self._reaction.events.append(Event.FRIEND_MOVED)

    def _on_bye(self, message: Message) -> None:
        self._their_bye = message["finish"]
        if not self.stop:
            self.stop, self._my_bye = Stop.FRIEND_LEFT, True
            self._send("bye", finish=True)
        # Each side's "done" shows that it heard the other's goodbye in time,
        # and comes after its last word on any round.
        self._send("done")

    def _on_done(self, message: Message) -> None:
        self._has_heard_done = True
        self._close(Stop.FRIEND_LEFT)

    def _become_ready(self) -> None:
        """Send again whatever a lost connection may have swallowed."""
        self.is_ready = True
        self._reaction.events.append(Event.JOINED)
        if self._my_bye is not None:
            self._send("bye", finish=self._my_bye)
        else:
            self._send_seal()
            self._pursue_rematch()

    def _send_seal(self) -> None:
        if self._opening:
            self._send_if_ready("seal",
                                hash=self._seal(self.role, self._opening))

    def _pursue_rematch(self) -> None:
        raise NotImplementedError

    def _seal(self, role: str, opening: Opening) -> str:
        """Bind a move to its host, its match, its round and its side."""
        return seal(self._host_id, len(self.records),
                    len(self.records[-1].rounds) + 1, role, *opening)

    def _is_honest(self, theirs: Opening, their_seal: str) -> bool:
        """Check the friend's opening. A false one forfeits the match."""
        if theirs.move not in self._rulebook.moves:
            offence = f"opened {brief(theirs.move)}, which is not a move"
        elif not re.fullmatch("[0-9a-f]{32}", theirs.nonce) or (
                their_seal != self._seal(OTHER_SIDE[self.role], theirs)):
            offence = f"opened {theirs.move}, which is not what was sealed"
        else:
            return True
        self._close(Stop.FORFEIT, offence)
        return False

    def _record(self, mine: str, theirs: str) -> None:
        self.records[-1].add(self._rulebook.judge(mine, theirs))
        self._opening, self.their_seal, self.has_shown_move = None, "", False

    def _start_match(self, has_a_person: bool) -> None:
        assert self.terms
        self.records.append(Record(self.terms.ending, has_a_person))
        self._wants_rematch = False

    def _meet(self, introduction: Message) -> None:
        name = one_line(introduction["name"].strip()[:LONGEST_NAME])
        # A guest who pastes the line again may leave out their name.
        self.friend_name = name or self.friend_name
        self.friend_is_a_person = introduction["person"]

    def _close(self, why: Stop, offence: str = "") -> None:
        if not self.is_closed:
            self.is_closed, self.offence = True, offence
            if offence or not self.stop:
                self.stop = why
            self._reaction.events.append(Event.CLOSED)

    def _send(self, kind: str, **fields: object) -> None:
        self._reaction.messages.append({"type": kind, **fields})

    def _send_if_ready(self, kind: str, **fields: object) -> None:
        if self.is_ready:
            self._send(kind, **fields)

    def _react(self) -> Reaction:
        reaction, self._reaction = self._reaction, Reaction([], [])
        return reaction


class HostSide(Side):
    """Offers the `terms`, and keeps the record."""

    role = HOST
    terms: Terms

    def __init__(self, name: str, is_a_person: bool, terms: Terms,
                 rulebook: Rulebook) -> None:
        super().__init__(name, is_a_person)
        self.terms, self._rulebook = terms, rulebook
        self._guest_ids: list[str] = []  # one for each start of their rps
        self._guest_wants_rematch = False
        self._last_nonce = ""  # of the last round that was recorded

    def connect(self) -> Reaction:
        # A guest whose rps was restarted has forgotten its move. It has seen
        # nothing of the host's, so it may choose again.
        self.their_seal, self._guest_wants_rematch = "", False
        return super().connect()

    def _expected(self) -> set[str]:
        if not self.is_ready:
            return {"ask", "join"}
        expected = super()._expected()
        if "bye" in expected and self.records[-1].match.is_over():
            expected.add("again")
        if "bye" in expected and self.their_seal and self._opening:
            expected.add("open")
        return expected

    def _on_ask(self, message: Message) -> None:
        for rule in self.terms.rules.splitlines():
            self._send("rule", text=rule)
        ending = {name: number or 0
                  for name, number in self.terms.ending._asdict().items()}
        self._send("offer", game=self.terms.game, **ending,
                   **self._introduction)

    def _on_join(self, message: Message) -> None:
        if message["id"] in self._guest_ids[:-1]:
            self._send("replaced")
            return
        matches, rounds = message["match"], message["rounds"]
        if not 0 <= matches <= len(self.records) or not 0 <= rounds <= (
                len(self.records[matches - 1].rounds) if matches else 0):
            raise ProtocolError("a count of rounds that were never played")
        if message["id"] not in self._guest_ids:
            self._guest_ids.append(message["id"])
            self._meet(message)
        if not self.records:
            self._start_match(self._has_a_person())
        if matches:
            self._send_results(self.records[matches - 1].rounds[rounds:])
        for record in self.records[matches:]:
            self._send("match", person=record.match.has_a_person)
            self._send_results(record.rounds)
        self._send("ready")
        self._become_ready()

    def _on_open(self, message: Message) -> None:
        assert self._opening
        theirs = Opening(message["move"], message["nonce"])
        if self._is_honest(theirs, self.their_seal):
            mine, self._last_nonce = self._opening
            self._record(mine, theirs.move)
            self._send_results(self.records[-1].rounds[-1:])

    def _on_again(self, message: Message) -> None:
        self._guest_wants_rematch = True
        self._pursue_rematch()

    def _pursue_rematch(self) -> None:
        if self._wants_rematch and self._guest_wants_rematch and not self.stop:
            self._guest_wants_rematch = False
            self._start_match(self._has_a_person())
            self._send_if_ready("match", person=self._has_a_person())

    def _has_a_person(self) -> bool:
        return bool(self._introduction["person"]) or self.friend_is_a_person

    def _send_results(self, rounds: list[Round]) -> None:
        # A guest can be waiting to check only the last round's seal.
        for mine, theirs, _ in rounds:
            self._send("result", host=mine, guest=theirs,
                       nonce=self._last_nonce)


class GuestSide(Side):
    """Hears the `terms`, and joins once accept() is called."""

    role = GUEST

    def __init__(self, name: str, is_a_person: bool) -> None:
        super().__init__(name, is_a_person)
        self._rules = bytearray()
        self._has_accepted = self._is_connected = False
        self._has_played = False  # until then, the host's record is trusted
        self._seal_answered = ""  # the host's, when this side opened its move

    def connect(self) -> Reaction:
        self._is_connected, self.their_seal = True, ""
        if self._has_accepted:
            self._send_join()
        elif self.terms is None:
            self._rules.clear()
            self._send("ask")
        return super().connect()

    def disconnect(self) -> Reaction:
        self._is_connected = False
        return super().disconnect()

    def accept(self, rulebook: Rulebook) -> Reaction:
        """Agree to the terms, whose game has this `rulebook`."""
        self._rulebook, self._has_accepted = rulebook, True
        if self._is_connected:
            self._send_join()
        return self._react()

    def play(self, move: str) -> Reaction:
        self._has_played = True
        return super().play(move)

    def _expected(self) -> set[str]:
        if not self._has_accepted:
            return {"rule", "offer"} if self.terms is None else set()
        expected = (super()._expected() if self.is_ready
                    else {"ready", "replaced"})
        is_catching_up = not (self.is_ready or self._has_played)
        if not self.records:
            return {"match", "replaced"}
        if self.records[-1].match.is_over():
            if is_catching_up or self._wants_rematch:
                expected.add("match")
        elif is_catching_up or self.has_shown_move:
            expected.add("result")
        return expected

    def _on_rule(self, message: Message) -> None:
        self._rules += f"{message['text']}\n".encode()
        if len(self._rules) > LARGEST_FILE:
            raise ProtocolError("rules that are too long")

    def _on_offer(self, message: Message) -> None:
        ending = Ending(*(message[name] or None for name in Ending._fields))
        try:
            ending.check()
        except ValueError as why:
            raise ProtocolError(f"an impossible ending ({why})") from None
        self._meet(message)
        self._host_id = message["id"]
        self.terms = Terms(message["game"], self._rules.decode(), ending)

    def _on_replaced(self, message: Message) -> None:
        self._close(Stop.LOST)

    def _on_match(self, message: Message) -> None:
        self._start_match(message["person"])

    def _on_ready(self, message: Message) -> None:
        self._become_ready()

    def _on_seal(self, message: Message) -> None:
        super()._on_seal(message)
        self._open_if_due()

    def _on_result(self, message: Message) -> None:
        mine, theirs = message["guest"], message["host"]
        if self._opening is None:  # a round from before this rps was started
            if not {mine, theirs} <= set(self._rulebook.moves):
                raise ProtocolError("a record with a move that is not one")
        elif mine != self._opening.move:
            raise ProtocolError("a result for a move that was not played")
        elif not self._is_honest(Opening(theirs, message["nonce"]),
                                 self._seal_answered):
            return
        self._record(mine, theirs)

    def _send_join(self) -> None:
        rounds = len(self.records[-1].rounds) if self.records else 0
        self._send("join", match=len(self.records), rounds=rounds,
                   **self._introduction)

    def _send_seal(self) -> None:
        super()._send_seal()
        self._open_if_due()

    def _open_if_due(self) -> None:
        if self.is_ready and self._opening and self.their_seal and (
                not self.stop):
            # Once the host may have seen this move, its first seal stands.
            if not self.has_shown_move:
                self._seal_answered = self.their_seal
            self.has_shown_move = True
            self._send("open", **self._opening._asdict())

    def _pursue_rematch(self) -> None:
        if self._wants_rematch and not self.stop:
            self._send_if_ready("again")
