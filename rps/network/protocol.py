"""The protocol as a state machine, with no sockets, threads or clocks.

A Side is one end of a network game: the host or the guest. Call one of its
methods whenever something happens, such as a message arriving. The method
returns the messages to send and the events to report.

Each round uses a commit-reveal scheme:

1. Each side sends a "seal", which is a hash of its move and a random nonce.
2. The guest "opens" its seal, by revealing the move and the nonce.
3. The host records the round, and only then reveals its own move.

The host's record is therefore always up to date, so the host can send a
reconnecting guest any rounds that the guest missed.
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
from rps.rules_file.stored import MAX_RULES_BYTES
from rps.support.text import brief, one_line

MAX_NAME_LENGTH = 40


class Event(Enum):
    JOINED = auto()  # The guest has joined or rejoined, so play can go on.
    LOST = auto()  # The connection has dropped, but may come back.
    FRIEND_MOVED = auto()
    CLOSED = auto()  # This side has stopped for good.


class StopReason(Enum):
    """The reason that play stopped, as far as this side knows."""

    I_LEFT = auto()
    FRIEND_LEFT = auto()
    LOST = auto()  # The guest is unable to rejoin.
    VIOLATION = auto()  # The friend broke the protocol.
    FORFEIT = auto()  # The friend revealed an illegal or altered move.


class Reaction(NamedTuple):
    messages: list[Message]
    events: list[Event]


class Terms(NamedTuple):
    """The game and the kind of match that the host has chosen."""

    game: str
    rules: str  # The rules of a custom game. Empty for a built-in game.
    ending: Ending


class Opening(NamedTuple):
    """A move and its nonce, which a player reveals to "open" their seal.

    The seal is a hash of these two values, and is sent earlier in the round.
    """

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
    """The protocol state and logic that the host and the guest share."""

    role: str

    def __init__(self, name: str, is_a_person: bool) -> None:
        self.id = new_nonce()
        self.terms: Terms | None = None
        self.records: list[Record] = []  # One record for each match.
        self.friend_name, self.friend_is_a_person = "", False
        # True while connected, once the guest has the host's record of rounds.
        self.is_ready = False
        self.is_closed = False
        self.stop: StopReason | None = None
        # What the friend did wrong, if play stopped for VIOLATION or FORFEIT.
        self.offence = ""
        # True from when this side reveals its move until the round is
        # recorded.
        self.has_shown_move = False
        self.their_seal = ""  # The hash of the friend's move in this round.
        self._introduction = {"id": self.id, "person": is_a_person,
                              "name": one_line(name)[:MAX_NAME_LENGTH]}
        self._host_id, self._rulebook = self.id, CLASSIC
        # This side's move and nonce for the current round, once chosen.
        self._opening: Opening | None = None
        self._wants_rematch = False
        # The `finish` flag of each side's "bye" message, or None until that
        # side says goodbye. See leave() for the flag's meaning.
        self._my_finish: bool | None = None
        self._their_finish: bool | None = None
        self._has_received_done = False
        self._reaction = Reaction([], [])

    def is_finished(self) -> bool:
        """Return True if the latest match has a final result.

        A match with no set ending (such as "best of 5") is finished when both
        sides agree to stop. However, it stays unfinished if this side has
        revealed its move and is still waiting for the result of that round.
        """
        match = self.records[-1].match
        has_agreed = (self._has_received_done and self._my_finish
                      and self._their_finish)
        return match.is_over() or bool(has_agreed and not (
            match.ending.is_set() or self.has_shown_move))

    def connect(self) -> Reaction:
        """Handle the start of a new connection."""
        return self._take_reaction()

    def disconnect(self) -> Reaction:
        was_ready, self.is_ready = self.is_ready, False
        if self._their_finish is not None:
            self._close(StopReason.FRIEND_LEFT)
        elif was_ready and not self.stop:
            self._reaction.events.append(Event.LOST)
        return self._take_reaction()

    def receive(self, message: Message) -> Reaction:
        """Handle a message, or raise ProtocolError if it is out of turn."""
        kind = message["type"]
        if not self.is_closed:
            if kind not in self._expected_types():
                raise ProtocolError(f"{kind} out of turn")
            getattr(self, f"_on_{kind}")(message)
        return self._take_reaction()

    def play(self, move: str) -> Reaction:
        """Commit to a move for the current round, by sending its hash."""
        if not (self.stop or self._opening):
            self._opening = Opening(move, new_nonce())
            self._send_seal()
        return self._take_reaction()

    def offer_rematch(self) -> Reaction:
        self._wants_rematch = True
        self._advance_rematch()
        return self._take_reaction()

    def leave(self, finish: bool) -> Reaction:
        """Tell the other side that this side is leaving.

        If `finish` is true, an open-ended match is decided by the current
        score instead of being left unfinished.
        """
        if not self.stop:
            self.stop, self._my_finish = StopReason.I_LEFT, finish
            self._send_if_ready("bye", finish=finish)
        return self._take_reaction()

    def abandon(self, why: StopReason, offence: str = "") -> Reaction:
        """Stop immediately, without telling the other side."""
        self._close(why, offence)
        return self._take_reaction()

    def _expected_types(self) -> set[str]:
        """Return the types of message that the friend may send now."""
        if self._their_finish is not None:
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
        self._their_finish = message["finish"]
        if not self.stop:
            self.stop, self._my_finish = StopReason.FRIEND_LEFT, True
            self._send("bye", finish=True)
        # Acknowledge the friend's "bye". Sending "done" also tells the friend
        # that this side will send no more moves or results.
        self._send("done")

    def _on_done(self, message: Message) -> None:
        self._has_received_done = True
        self._close(StopReason.FRIEND_LEFT)

    def _become_ready(self) -> None:
        """Start or resume play, once the guest has joined.

        Send this side's goodbye, move hash or rematch request, if it has one.
        Any copy that was sent over an earlier connection may have been lost.
        """
        self.is_ready = True
        self._reaction.events.append(Event.JOINED)
        if self._my_finish is not None:
            self._send("bye", finish=self._my_finish)
        else:
            self._send_seal()
            self._advance_rematch()

    def _send_seal(self) -> None:
        if self._opening:
            self._send_if_ready("seal",
                                hash=self._make_seal(self.role, self._opening))

    def _advance_rematch(self) -> None:
        """Take this side's next step towards a rematch, if one is wanted."""
        raise NotImplementedError

    def _make_seal(self, role: str, opening: Opening) -> str:
        """Return the hash that commits a player to the move in `opening`.

        The hash also covers the host's id, the match and round numbers, and
        the player's `role` (host or guest), so it cannot be reused elsewhere.
        """
        return seal(self._host_id, len(self.records),
                    len(self.records[-1].rounds) + 1, role, *opening)

    def _verify_opening(self, theirs: Opening, their_seal: str) -> bool:
        """Check the move and nonce that the friend has revealed.

        `their_seal` is the hash that the friend sent earlier. Return True if
        the move is legal and matches that hash. Otherwise the friend forfeits
        the match, and this side closes.
        """
        if theirs.move not in self._rulebook.moves:
            offence = f"opened {brief(theirs.move)}, which is not a move"
        elif not re.fullmatch("[0-9a-f]{32}", theirs.nonce) or (
                their_seal != self._make_seal(OTHER_SIDE[self.role], theirs)):
            offence = f"opened {theirs.move}, which is not what was sealed"
        else:
            return True
        self._close(StopReason.FORFEIT, offence)
        return False

    def _record_round(self, mine: str, theirs: str) -> None:
        self.records[-1].add(self._rulebook.judge(mine, theirs))
        self._opening, self.their_seal, self.has_shown_move = None, "", False

    def _start_match(self, has_a_person: bool) -> None:
        assert self.terms
        self.records.append(Record(self.terms.ending, has_a_person))
        self._wants_rematch = False

    def _store_friend_details(self, introduction: Message) -> None:
        name = one_line(introduction["name"].strip()[:MAX_NAME_LENGTH])
        # A guest who reruns `rps join` may omit --name, so keep the old name.
        self.friend_name = name or self.friend_name
        self.friend_is_a_person = introduction["person"]

    def _close(self, why: StopReason, offence: str = "") -> None:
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

    def _take_reaction(self) -> Reaction:
        reaction, self._reaction = self._reaction, Reaction([], [])
        return reaction


class HostSide(Side):
    """The host's side, which keeps the official record of the rounds.

    `terms` gives the game and the kind of match to offer to the guest.
    """

    role = HOST
    terms: Terms

    def __init__(self, name: str, is_a_person: bool, terms: Terms,
                 rulebook: Rulebook) -> None:
        super().__init__(name, is_a_person)
        self.terms, self._rulebook = terms, rulebook
        # The id of each guest process that has joined, oldest first.
        self._guest_ids: list[str] = []
        self._guest_wants_rematch = False
        self._last_nonce = ""  # The host's nonce in the last recorded round.

    def connect(self) -> Reaction:
        # The guest may have restarted and forgotten its move for this round,
        # so discard that move's hash and let the guest choose again. This is
        # fair, because the guest has not yet seen the host's move.
        self.their_seal, self._guest_wants_rematch = "", False
        return super().connect()

    def _expected_types(self) -> set[str]:
        if not self.is_ready:
            return {"ask", "join"}
        expected = super()._expected_types()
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
            self._store_friend_details(message)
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
        if self._verify_opening(theirs, self.their_seal):
            mine, self._last_nonce = self._opening
            self._record_round(mine, theirs.move)
            self._send_results(self.records[-1].rounds[-1:])

    def _on_again(self, message: Message) -> None:
        self._guest_wants_rematch = True
        self._advance_rematch()

    def _advance_rematch(self) -> None:
        if self._wants_rematch and self._guest_wants_rematch and not self.stop:
            self._guest_wants_rematch = False
            self._start_match(self._has_a_person())
            self._send_if_ready("match", person=self._has_a_person())

    def _has_a_person(self) -> bool:
        return bool(self._introduction["person"]) or self.friend_is_a_person

    def _send_results(self, rounds: list[Round]) -> None:
        # The host keeps only its latest nonce, so older results are sent with
        # the wrong one. That is harmless: the guest checks the nonce only for
        # the round whose result it is waiting for, which is always the latest.
        for mine, theirs, _ in rounds:
            self._send("result", host=mine, guest=theirs,
                       nonce=self._last_nonce)


class GuestSide(Side):
    """The guest's side of a network game.

    It first asks the host for the Terms (the game and the kind of match). It
    does not join the game until accept() is called.
    """

    role = GUEST

    def __init__(self, name: str, is_a_person: bool) -> None:
        super().__init__(name, is_a_person)
        self._rules = bytearray()
        self._has_accepted = self._is_connected = False
        # True once this process has played a move. Until then, the guest
        # trusts the host's record of earlier rounds, because the user may have
        # rerun `rps join` in the middle of a game.
        self._has_played = False
        # The hash of the host's move, saved when the guest reveals its own
        # move. The move that the host then reveals must match this hash.
        self._binding_host_seal = ""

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
        """Agree to the host's terms, and join the game using `rulebook`."""
        self._rulebook, self._has_accepted = rulebook, True
        if self._is_connected:
            self._send_join()
        return self._take_reaction()

    def play(self, move: str) -> Reaction:
        self._has_played = True
        return super().play(move)

    def _expected_types(self) -> set[str]:
        if not self._has_accepted:
            return {"rule", "offer"} if self.terms is None else set()
        expected = (super()._expected_types() if self.is_ready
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
        if len(self._rules) > MAX_RULES_BYTES:
            raise ProtocolError("rules that are too long")

    def _on_offer(self, message: Message) -> None:
        ending = Ending(*(message[name] or None for name in Ending._fields))
        try:
            ending.check()
        except ValueError as why:
            raise ProtocolError(f"an impossible ending ({why})") from None
        self._store_friend_details(message)
        self._host_id = message["id"]
        self.terms = Terms(message["game"], self._rules.decode(), ending)

    def _on_replaced(self, message: Message) -> None:
        self._close(StopReason.LOST)

    def _on_match(self, message: Message) -> None:
        self._start_match(message["person"])

    def _on_ready(self, message: Message) -> None:
        self._become_ready()

    def _on_seal(self, message: Message) -> None:
        super()._on_seal(message)
        self._open_if_both_sealed()

    def _on_result(self, message: Message) -> None:
        mine, theirs = message["guest"], message["host"]
        if self._opening is None:
            # The guest has no move of its own to check the result against,
            # because the round was played before this process started.
            if not {mine, theirs} <= set(self._rulebook.moves):
                raise ProtocolError("a record with a move that is not one")
        elif mine != self._opening.move:
            raise ProtocolError("a result for a move that was not played")
        elif not self._verify_opening(Opening(theirs, message["nonce"]),
                                      self._binding_host_seal):
            return
        self._record_round(mine, theirs)

    def _send_join(self) -> None:
        rounds = len(self.records[-1].rounds) if self.records else 0
        self._send("join", match=len(self.records), rounds=rounds,
                   **self._introduction)

    def _send_seal(self) -> None:
        super()._send_seal()
        self._open_if_both_sealed()

    def _open_if_both_sealed(self) -> None:
        """Reveal the guest's move, once both sides have sent their hashes."""
        if self.is_ready and self._opening and self.their_seal and (
                not self.stop):
            # Once the guest has revealed its move, ignore any new hash from
            # the host. Otherwise the host could see the guest's move, force a
            # reconnection, and then choose again.
            if not self.has_shown_move:
                self._binding_host_seal = self.their_seal
            self.has_shown_move = True
            self._send("open", **self._opening._asdict())

    def _advance_rematch(self) -> None:
        if self._wants_rematch and not self.stop:
            self._send_if_ready("again")
