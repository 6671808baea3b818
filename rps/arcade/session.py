"""One visit to the arcade, from its first match to its summary."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, nullcontext
from itertools import pairwise
from threading import Thread

from rps import puzzle
from rps.arcade.campaign import SECRETS, STEPS
from rps.arcade.history import History
from rps.arcade.match import ROUNDS, Match, Reveal
from rps.arcade.opponents import Opponent, built_in, todays_puzzle
from rps.classroom.bots.options import derive_seed
from rps.console.why import explanation
from rps.game import Game
from rps.players import Player
from rps.rules import MOVES, Round
from rps.stats.overview import describe_records
from rps.summary import summarize
from rps.support.errors import UserError
from rps.support.text import YOU, counted, one_line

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

    def __init__(self, history: History, first: Opponent | str | None,
                 seed: int | None,
                 tell: Callable[[Exception | None], object],
                 people: tuple[str, str] | None = None) -> None:
        self.history, self._seed, self._tell = history, seed, tell
        self.people, self._asked_for = people, first
        self._hands = Hand(), Hand()
        self.chosen: dict[int, str] = {}  # by seat, until both people have
        self.hints: Counter[str] = Counter()  # how many, by opponent
        self.ladder = [built_in(name, history) for name in STEPS]
        self._puzzle = todays_puzzle()
        self.opponents = [*self.ladder, built_in("random", history),
                          self._puzzle]
        if people:
            first = Opponent(people[1], "", lambda seed, rounds: nullcontext(
                self._hands[1]), is_a_person=True)
        elif isinstance(first, Opponent):
            self.opponents.append(first)
        else:
            first = next((each for each in self.opponents
                          if each.name == first),
                         self.unbeaten or self.ladder[-1])
        self._matches = [self._new_match(first)]
        self.thrown: list[str] = []  # in this match, and perhaps yet to play
        self._thread = ThreadPoolExecutor(1)
        self._seat = ExitStack()  # keeps the opponent running
        self._cut_short: set[int] = set()  # the numbers of those matches

    @property
    def match(self) -> Match:
        return self._matches[-1]

    @property
    def wants_moves(self) -> bool:
        return len(self.thrown) < self.match.length and not self.match.is_over

    @property
    def unbeaten(self) -> Opponent | None:
        """The first step of the campaign that is still to be won."""
        return next((each for each in self.ladder
                     if not self.history.progress.earned(each.name)), None)

    @property
    def next_opponent(self) -> Opponent | None:
        """The step above; or the first that is unbeaten; or the puzzle."""
        opponent = self.match.opponent
        following = dict(pairwise(self.ladder)).get(
            opponent, self.unbeaten or self._puzzle)
        return None if self.people or following is opponent else following

    def is_secret(self, name: str) -> bool:
        return name in SECRETS and not self.history.progress.earned(name)

    def shown_name(self, name: str) -> str:
        """Hide a name that gives a rule away, unless the person knows it."""
        history = self.history
        is_known = not self.is_secret(name) or name == self._asked_for or (
            name in history.opponents
            and f"met {name}" not in history.progress.facts)
        return name if is_known else SECRETS[name].alias

    def hints_left(self) -> int:
        match = self.match
        if match.opponent.puzzle and not match.is_over:
            return len(puzzle.TELLS) - len(match.opponent.puzzle.hinted)
        name = match.opponent.name
        if match.is_over and self.is_secret(name) and not self.people:
            return len(SECRETS[name].hints) - self.hints[name]
        return 0

    def take_hint(self) -> None:
        opponent = self.match.opponent
        if opponent.puzzle:
            opponent.puzzle.hint(self.match.rounds)
            hinted = opponent.puzzle.hinted
            self.history.progress.add(f"{opponent.name} hint {len(hinted)}",
                                      hinted[-1])
        else:
            self.hints[opponent.name] += 1

    def hints_taken(self) -> str:
        name, today = self.match.opponent.name, self.match.opponent.puzzle
        if today:
            return today.rule(today.hinted)
        return " ".join(SECRETS[name].hints[:self.hints[name]])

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
        self._matches.append(self._new_match(opponent))
        self.thrown = []
        self.start()
        progress, name = self.history.progress, opponent.name
        if opponent.puzzle and name not in progress.facts:  # so carry it on
            opponent.puzzle.hinted = [tell for tell in progress.series(
                f"{name} hint") if tell in puzzle.TELLS]
            for move in progress.series(f"{name} round"):
                if move in MOVES:
                    self.throw(move)

    def close(self) -> str:
        """Finish playing and saving, and return the summary."""
        self._leave()
        self._thread.shutdown()
        rounds = [each for match in self._matches for each in match.rounds]
        if self.people:
            wins, losses, *_ = summarize(rounds, seat=1)
            return (f"Rounds won: {self.people[0]}: {wins}, {self.people[1]}: "
                    f"{losses}")
        names = [self.shown_name(match.opponent.name)
                 for match in self._matches for _ in match.rounds]
        played = ([str(summarize(rounds, seat=1)),
                   describe_records(rounds, names)] if rounds
                  else ["No rounds were played."])
        played += [match.opponent.puzzle.line_to_share(match.rounds)
                   for match in self._matches
                   if match.opponent.puzzle and match.is_over]
        failures = dict.fromkeys("\n".join(match.failure)
                                 for number, match in enumerate(self._matches)
                                 if match.failure
                                 and number not in self._cut_short)
        return "\n\n".join([*played, *failures, self.history.close()])

    def _new_match(self, opponent: Opponent) -> Match:
        if self.people:
            return Match(opponent, self.people, is_secret=False)
        return Match(opponent, (YOU, self.shown_name(opponent.name)),
                     self.is_secret(opponent.name) or bool(opponent.puzzle))

    def _later(self, step: Callable[[Match], Match]) -> None:
        self._thread.submit(self._take_step, len(self._matches) - 1, step)

    def _take_step(self, number: int, step: Callable[[Match], Match]) -> None:
        match = self._matches[number]
        try:
            if not match.is_over:
                match = step(match)
                if match.is_over:
                    self._award(match)
                self._matches[number] = match
                if match.is_over:
                    self._seat.close()
        except UserError as error:
            cause = tuple(map(one_line, str(error).split("\n")))
            self._matches[number] = match._replace(failure=cause)
        except Exception as crash:  # noqa: BLE001  # the screen raises it
            self._tell(crash)
        self._tell(None)

    def _award(self, match: Match) -> None:
        name, today = match.opponent.name, match.opponent.puzzle
        progress, (wins, losses, *_) = self.history.progress, match.summary
        if today:
            progress.add(name, today.score(match.rounds))
        elif match.is_cracked:
            played = counted(self.history.opponents.count(name), "round")
            progress.add(f"beat {name}", f"cracked in {played}")
        elif match.is_won and match.is_the_last_step:
            progress.add(f"beat {name}", f"beaten {wins}–{losses}")

    def _keep(self, match: Match, round_: Round) -> None:
        """Add a round to the records, if it tells how the person plays."""
        name = match.opponent.name
        if match.opponent.puzzle:
            if name not in self.history.progress.facts:
                self.history.progress.add(
                    f"{name} round {len(self._game.rounds)}", round_.move1)
        elif not self.people:
            if match.names[1] != name:
                self.history.progress.add(f"met {name}")
            self.history.add(round_, name)

    def _start(self, match: Match) -> Match:
        if not match.is_ready:
            # By the rounds so far, or each match would be the same again.
            seed = derive_seed(self._seed, len(self.history.rounds))
            player = self._seat.enter_context(
                match.opponent.seated(seed, ROUNDS))
            self._game = Game(self._hands[0], player, seed=seed, output=None)
            self._game.watchers.append(
                lambda _, round_: self._keep(match, round_))
        return match._replace(is_ready=True)

    def _play(self, match: Match, move: str, other: str) -> Match:
        self._hands[0].showing, self._hands[1].showing = move, other
        player = self._game.p2
        # Only now: after the round it would be of the coming move.
        forecast = getattr(player, "forecast", lambda: None)()
        reveal = Reveal(self._game.play_round(), forecast,
                        " ".join(explanation(player)))
        return match._replace(reveals=(*match.reveals, reveal))

    def _leave(self) -> None:
        """Let the moves already thrown be played, but not by a slow bot."""
        left = self._thread.submit(self._seat.close)
        watchdog = Thread(target=self._end_if_slow,
                          args=[len(self._matches) - 1, left])
        watchdog.start()
        self._thread.submit(watchdog.join)  # so that it ends no later bot

    def _end_if_slow(self, number: int, left: Future[None]) -> None:
        while not wait([left], GRACE).done:
            from rps.classroom.bots.launch import launcher  # slow to load

            self._cut_short.add(number)
            launcher.close()
