"""Both sides of the protocol, joined by queues instead of sockets."""

import json
from collections import deque
from contextlib import suppress
from itertools import count
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps import MOVES
from rps.match import Ending
from rps.network.messages import FIELDS, ProtocolError, parse
from rps.network.protocol import GuestSide, HostSide, StopReason, Terms
from rps.rules import CLASSIC

ENDINGS = [Ending(best_of=3), Ending(rounds=2), Ending(lead=1), Ending()]


class Pair:
    """Takes one step at a time, and checks the promises after each."""

    def __init__(self, seed, ending):
        self.rng = Random(seed)
        self.host = HostSide("Ann", True, Terms("rps", "", ending), CLASSIC)
        self.guest = GuestSide("Bo", True)
        self.is_connected, self.has_accepted = False, False
        self.to_host, self.to_guest = deque(), deque()
        self.told = {}  # each winner that has been announced, by match
        self.seen = {}  # the guest's moves that the host has seen, by round

    def send(self, side, reaction):
        if self.is_connected:
            (self.to_guest if side is self.host else self.to_host).extend(
                parse(json.dumps(each).encode()) for each in reaction.messages)

    def connect(self):
        self.is_connected = True
        for side in (self.host, self.guest):
            self.send(side, side.connect())

    def cut(self):
        if self.is_connected:
            self.is_connected = False
            self.to_host.clear()
            self.to_guest.clear()
            self.host.disconnect()
            self.guest.disconnect()

    def restart_guest(self):
        self.cut()
        self.guest, self.has_accepted = GuestSide("Bo", True), False

    def host_leaves(self):
        self.send(self.host, self.host.leave(finish=True))

    def guest_leaves(self):
        self.send(self.guest, self.guest.leave(finish=True))

    def deliver(self, side, queue):
        message = queue.popleft()
        if message["type"] == "open" and not side.is_closed:
            place = len(side.records) - 1, len(side.records[-1].rounds)
            self.seen.setdefault(place, message["move"])
        if message["type"] == "result":  # so the host's move is now known
            assert (message["host"], message["guest"]) in {
                each[:2] for record in self.host.records
                for each in record.rounds}
        self.send(side, side.receive(message))

    def accept(self):
        self.has_accepted = True
        self.send(self.guest, self.guest.accept(CLASSIC))

    def choices(self):
        host, guest = self.host, self.guest
        if not (self.is_connected or host.is_closed or guest.is_closed):
            yield self.connect
        if guest.terms and not self.has_accepted:
            yield self.accept
        for side, queue in ((host, self.to_host), (guest, self.to_guest)):
            if queue:
                yield lambda side=side, queue=queue: self.deliver(side, queue)
            if side.is_ready and not side.stop:
                yield from self.choices_of(side)

    def choices_of(self, side):
        record = side.records[-1]
        if record.match.is_over():
            if len(side.records) < 2 and not side._wants_rematch:
                yield lambda: self.send(side, side.offer_rematch())
        elif len(record.rounds) == 3 and not record.match.ending.is_set():
            yield lambda: self.send(side, side.leave(finish=True))
        elif not side._opening:
            yield lambda: self.send(side, side.play(self.rng.choice(MOVES)))

    def run(self, accidents):
        """Play to the end, and return the number of steps."""
        for step in count():
            for accident in accidents.get(step, ()):
                accident(self)
            if not (choices := list(self.choices())):
                return step
            self.rng.choice(choices)()
            self.check()

    def check(self):
        host, guest = self.host, self.guest
        assert len(guest.records) <= len(host.records)
        for ours, theirs in zip(host.records, guest.records):
            assert [each[:2] for each in ours.rounds[:len(theirs.rounds)]] == [
                (each.move2, each.move1) for each in theirs.rounds]
        for (match, number), move in self.seen.items():
            assert host.records[match].rounds[number].move2 == move
        for side, other in ((host, guest), (guest, host)):
            assert not side.offence
            if side.records and side.is_finished():
                winner = {1: side.role, 2: other.role, None: None}[
                    side.records[-1].match.winner()]
                assert self.told.setdefault(len(side.records),
                                            winner) == winner


def interrupted_at_each_step(ending, interruption):
    for seed in range(5):
        for step in range(Pair(seed, ending).run({})):
            pair = Pair(seed, ending)
            pair.run({step: [interruption]})
            yield pair


@pytest.mark.parametrize("accident", [Pair.cut, Pair.restart_guest])
@pytest.mark.parametrize("ending", ENDINGS, ids=str)
def test_a_match_survives_an_accident_at_every_step(ending, accident):
    for pair in interrupted_at_each_step(ending, accident):
        if ending.is_set():
            for side in (pair.host, pair.guest):
                assert len(side.records) == 2 and side.is_finished()
        else:
            assert len(pair.host.records[0].rounds) == 3


@pytest.mark.parametrize("leaving", [Pair.host_leaves, Pair.guest_leaves])
@pytest.mark.parametrize("ending", ENDINGS, ids=str)
def test_two_connected_sides_agree_whenever_one_leaves(ending, leaving):
    for pair in interrupted_at_each_step(ending, leaving):
        host, guest = pair.host, pair.guest
        assert host.is_closed and guest.is_closed
        assert host.is_finished() == guest.is_finished() == (
            not ending.is_set() or host.records[-1].match.is_over())


@given(st.integers(), st.sampled_from(ENDINGS), st.dictionaries(
    st.integers(0, 80), st.lists(st.sampled_from([
        Pair.cut, Pair.cut, Pair.restart_guest, Pair.restart_guest,
        Pair.host_leaves, Pair.guest_leaves]), min_size=1, max_size=2)))
def test_no_run_of_accidents_gives_two_winners(seed, ending, accidents):
    assert Pair(seed, ending).run(accidents)  # each step is checked


def seated(ending=ENDINGS[0]):
    pair = Pair(1, ending)
    pair.connect()
    pair.deliver(pair.host, pair.to_host)
    pair.deliver(pair.guest, pair.to_guest)
    pair.accept()
    pair.deliver(pair.host, pair.to_host)
    while pair.to_guest:
        pair.deliver(pair.guest, pair.to_guest)
    return pair


def with_the_guests_move_shown():
    pair = seated()
    pair.send(pair.host, pair.host.play("rock"))
    pair.deliver(pair.guest, pair.to_guest)
    pair.send(pair.guest, pair.guest.play("paper"))
    assert pair.guest.has_shown_move
    return pair


def test_a_host_cannot_seal_again_once_it_may_have_seen_the_move():
    pair = with_the_guests_move_shown()
    pair.cut()
    pair.host._opening = None
    pair.host.play("scissors")
    with suppress(StopIteration):
        while True:
            next(pair.choices())()
    assert pair.guest.stop is StopReason.FORFEIT
    assert not pair.guest.records[0].rounds


def test_a_host_cannot_change_the_guests_move_or_invent_a_round():
    guest = with_the_guests_move_shown().guest
    false = {"type": "result", "host": "rock", "guest": "rock", "nonce": ""}
    with pytest.raises(ProtocolError, match="not played"):
        guest.receive(false)
    with pytest.raises(ProtocolError, match="out of turn"):
        seated().guest.receive(false)


def test_a_goodbye_that_is_heard_too_late_finishes_nothing():
    pair = seated(Ending())
    pair.host_leaves()
    pair.host.abandon(StopReason.I_LEFT)  # it has had no answer in time
    while pair.to_guest:
        pair.deliver(pair.guest, pair.to_guest)
    pair.cut()
    assert pair.guest.stop is StopReason.FRIEND_LEFT
    assert not (pair.host.is_finished() or pair.guest.is_finished())


def test_a_guest_who_was_replaced_cannot_come_back():
    pair = with_the_guests_move_shown()
    first = pair.guest
    pair.restart_guest()
    while not pair.guest.is_ready:
        next(pair.choices())()
    pair.cut()
    pair.guest = first
    pair.run({})
    assert first.stop is StopReason.LOST and not pair.host.is_closed


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=5)
NEARLY = st.one_of(st.fixed_dictionaries({"type": st.just(kind) | JSON},
                                         optional=dict.fromkeys(fields, JSON))
                   for kind, fields in FIELDS.items())
VALUES = {str: st.sampled_from([*MOVES, "0" * 64, "0" * 32]) | st.text(),
          int: st.integers(-1, 3), bool: st.booleans()}
MESSAGES = st.one_of(st.fixed_dictionaries(
    {"type": st.just(kind)} | {name: VALUES[each]
                               for name, each in fields.items()})
    for kind, fields in FIELDS.items())


@pytest.mark.slow
@given(st.binary() | st.just(b"[" * 4000)
       | (JSON | NEARLY).map(lambda data: json.dumps(data).encode()))
def test_any_bytes_are_a_well_typed_message_or_an_error(text):
    with suppress(ProtocolError):
        message = parse(text)
        kind = message.pop("type")
        assert {name: type(value)
                for name, value in message.items()} == FIELDS[kind]


@pytest.mark.slow
@given(st.integers(0, 25), st.lists(MESSAGES, max_size=12))
def test_no_message_finishes_a_match_or_crashes_a_side(steps, messages):
    pair = Pair(1, Ending(rounds=20))
    for _ in range(steps):
        pair.rng.choice(list(pair.choices()))()
    for side in (pair.host, pair.guest):
        for message in messages:
            with suppress(ProtocolError):
                side.receive(message)
        assert not (side.records and side.is_finished())
