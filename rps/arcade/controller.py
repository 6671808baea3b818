"""One visit to the arcade, from its first match to its summary."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, nullcontext
from threading import Thread

from rps.campaign.ladder import Campaign
from rps.campaign.match_runner import MatchPlayer
from rps.campaign.match_state import MatchState, Opponent
from rps.campaign.saved_rounds import SavedRounds
from rps.console.screen import has_symbols
from rps.players import Player
from rps.stats.overview import describe_records
from rps.summary import summarize
from rps.support.errors import UserError
from rps.support.text import one_line

GRACE = 1.0  # seconds for a bot to answer the last keys, once it is left


class Hand(Player):
    """A person's seat."""

    showing = "rock"

    def move(self) -> str:
        return self.showing


class Session:
    """Starts against `first`: a guest, a name, or None to carry on.

    Or else it is for the two `people`, and keeps no record.

    Each step of a match is done in order on one other thread, so no bot holds
    up a key. That thread then calls `tell`, with any bug that it has met.
    """

    def __init__(self, history: SavedRounds, first: Opponent | str | None,
                 seed: int | None,
                 tell: Callable[[Exception | None], object],
                 people: tuple[str, str] | None = None) -> None:
        self.history, self._seed, self._tell = history, seed, tell
        self.people, self.campaign = people, Campaign(history, first)
        self._hands = Hand(), Hand()
        self.chosen: dict[int, str] = {}  # by seat, until both people have
        if people:
            first = Opponent(people[1], "", lambda seed, rounds: nullcontext(
                self._hands[1]), is_a_person=True)
        elif isinstance(first, Opponent):
            self.campaign.guests.append(first)
        else:
            named = {each.name: each for each in self.campaign.built_in}
            first = (named.get(first or "") or self.campaign.unbeaten
                     or self.campaign.ladder[-1])
        self._matches = [self._new_match(first)]
        self.thrown: list[str] = []  # in this match, and perhaps yet to play
        self._thread = ThreadPoolExecutor(1)
        self._seat = ExitStack()  # keeps the opponent running
        self._cut_short: set[int] = set()  # the numbers of those matches

    @property
    def match(self) -> MatchState:
        return self._matches[-1]

    @property
    def wants_moves(self) -> bool:
        return len(self.thrown) < self.match.length and not self.match.is_over

    @property
    def next_opponent(self) -> Opponent | None:
        return self.campaign.after(self.match.opponent)

    def start(self) -> None:
        """Have the opponent take its seat, unless it has."""
        self._later(self._start)

    def choose(self, seat: int, move: str) -> None:
        """Take one of two people's moves. It stays hidden until the other."""
        self.chosen.setdefault(seat, move)
        if len(self.chosen) == 2:
            self.throw(self.chosen.pop(1), self.chosen.pop(2))

    def throw(self, move: str, other: str = "") -> None:
        """Take the person's next move, and return at once."""
        self.thrown.append(move)
        self._later(lambda match: self._play(self._start(match), move, other))

    def challenge(self, opponent: Opponent) -> None:
        """Leave the match in play, and start another."""
        self._leave()
        if opponent.puzzle:  # its try must have the moves that were thrown
            self._thread.submit(lambda: None).result()
        self._matches.append(match := self._new_match(opponent))
        self.thrown = []
        self.start()
        if match.attempt:
            for round_ in list(match.attempt.rounds):
                self.throw(round_.move1)

    def take_hint(self) -> None:
        def step(match: MatchState) -> MatchState:
            if match.attempt:
                match.attempt.take_hint()
            return match

        if self.match.attempt:
            self._later(step)
        else:
            self.campaign.take_hint(self.match.opponent.name)

    def give_up(self) -> None:
        self._later(lambda match: match._replace(is_given_up=True))

    def close(self) -> str:
        """Finish playing and saving, and return the summary."""
        self._leave()
        self._thread.shutdown()
        rounds = [each for match in self._matches for each in match.rounds]
        if self.people:
            wins, losses, *_ = summarize(rounds, seat=1)
            return (f"Rounds won: {self.people[0]}: {wins}, {self.people[1]}: "
                    f"{losses}")
        names = [self.campaign.shown_name(match.opponent.name)
                 for match in self._matches for _ in match.rounds]
        played = ([str(summarize(rounds, seat=1)),
                   describe_records(rounds, names)] if rounds
                  else ["No rounds were played."])
        played += [one_line(match.attempt.line_to_share(has_symbols()))
                   for match in self._matches
                   if match.attempt and match.is_over]
        failures = dict.fromkeys("\n".join(match.failure)
                                 for number, match in enumerate(self._matches)
                                 if match.failure
                                 and number not in self._cut_short)
        return "\n\n".join([*played, *failures, self.history.close()])

    def _new_match(self, opponent: Opponent) -> MatchState:
        if self.people:
            return MatchState(opponent, self.people, is_secret=False)
        return self.campaign.new_match(opponent)

    def _later(self, step: Callable[[MatchState], MatchState]) -> None:
        self._thread.submit(self._take_step, len(self._matches) - 1, step)

    def _take_step(self, number: int,
                   step: Callable[[MatchState], MatchState]) -> None:
        match = self._matches[number]
        try:
            if not match.is_over:
                match = step(match)
                if match.is_over:
                    self.campaign.award(match)
                self._matches[number] = match
                if match.is_over:
                    self._seat.close()
        except UserError as error:
            cause = tuple(map(one_line, str(error).split("\n")))
            self._matches[number] = match._replace(failure=cause)
        except Exception as crash:  # noqa: BLE001  # the screen raises it
            self._tell(crash)
        self._tell(None)

    def _start(self, match: MatchState) -> MatchState:
        if not match.is_ready:
            self._player = MatchPlayer(self.campaign, match, self._hands[0],
                                       self._seed, self._seat)
        return match._replace(is_ready=True)

    def _play(self, match: MatchState, move: str, other: str) -> MatchState:
        self._hands[0].showing, self._hands[1].showing = move, other
        return self._player.play_round(match)

    def _leave(self) -> None:
        """Let the moves already thrown be played, but not by a slow bot."""
        left = self._thread.submit(self._seat.close)
        watchdog = Thread(target=self._end_if_slow,
                          args=[len(self._matches) - 1, left])
        watchdog.start()
        self._thread.submit(watchdog.join)  # so that it ends no later bot

    def _end_if_slow(self, number: int, left: Future[None]) -> None:
        while not wait([left], GRACE).done:
            from rps.bots.runner.launch import launcher  # slow to load

            self._cut_short.add(number)
            launcher.close()
