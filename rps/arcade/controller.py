"""Controller: plays the arcade's matches on a background thread."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, nullcontext
from threading import Thread

from rps.campaign.ladder import Campaign
from rps.campaign.match_runner import MatchRunner
from rps.campaign.match_state import MatchState, Opponent
from rps.campaign.saved_rounds import SavedRounds
from rps.console.screen import has_symbols
from rps.players import Player
from rps.stats.overview import describe_records
from rps.summary import summarize
from rps.support.errors import UserError
from rps.support.text import one_line

# After the user leaves a match, the bot gets this long to finish any rounds
# that are still queued. Then it is killed.
LEAVE_TIMEOUT_SECONDS = 1.0


class KeyPressPlayer(Player):
    """Stands in for a person, and plays the move of the key they pressed."""

    next_move = "rock"

    def move(self) -> str:
        return self.next_move


class Controller:
    """Runs the matches of one arcade session, from launch to exit.

    Each step of a match, such as playing a round, runs in order on one
    background thread, so a slow bot never blocks the keyboard.

    `first` chooses the first opponent. Pass an Opponent to play someone else's
    bot, a name to play a built-in player, or None to continue the campaign.

    `on_change` is called with None after each step, on the background thread.
    If the step crashed, `on_change` is first called with the exception.

    `people`, if given, names two people who play each other instead of a bot.
    Their rounds are not saved.
    """

    def __init__(self, history: SavedRounds, first: Opponent | str | None,
                 seed: int | None,
                 on_change: Callable[[Exception | None], object],
                 people: tuple[str, str] | None = None) -> None:
        self.history, self._seed, self._on_change = history, seed, on_change
        self.people, self.campaign = people, Campaign(history, first)
        self._humans = KeyPressPlayer(), KeyPressPlayer()
        # The moves chosen so far in a two-person round, keyed by player number
        # (1 or 2). This is emptied once both people have chosen.
        self.chosen_moves: dict[int, str] = {}
        if people:
            first = Opponent(
                people[1], "",
                lambda seed, rounds: nullcontext(self._humans[1]),
                is_a_person=True)
        elif isinstance(first, Opponent):
            self.campaign.guests.append(first)
        else:
            by_name = {each.name: each for each in self.campaign.built_in}
            first = (by_name.get(first or "") or self.campaign.unbeaten
                     or self.campaign.ladder[-1])
        self._matches = [self._new_match(first)]
        # The user's moves in this match, including any that are still queued.
        self.submitted_moves: list[str] = []
        self._executor = ThreadPoolExecutor(1)
        # Closing this stack shuts down the current opponent.
        self._opponent_stack = ExitStack()
        # The indexes of the matches in which a slow bot was killed.
        self._killed_matches: set[int] = set()

    @property
    def match(self) -> MatchState:
        return self._matches[-1]

    @property
    def wants_moves(self) -> bool:
        return (len(self.submitted_moves) < self.match.length
                and not self.match.is_over)

    @property
    def next_opponent(self) -> Opponent | None:
        return self.campaign.after(self.match.opponent)

    def start(self) -> None:
        """Start the opponent in the background, if not already started."""
        self._queue_step(self._start)

    def choose(self, seat: int, move: str) -> None:
        """Record one person's move, and play the round once both have chosen.

        The first move stays hidden until the second is chosen.
        """
        self.chosen_moves.setdefault(seat, move)
        if len(self.chosen_moves) == 2:
            self.throw(self.chosen_moves.pop(1), self.chosen_moves.pop(2))

    def throw(self, move: str, other: str = "") -> None:
        """Queue a round with the user's `move`, and return without waiting.

        `other` is the second person's move, if two people are playing.
        """
        self.submitted_moves.append(move)
        self._queue_step(
            lambda match: self._play(self._start(match), move, other))

    def challenge(self, opponent: Opponent) -> None:
        """Leave the current match, and start a match against `opponent`."""
        self._leave_match()
        if opponent.puzzle:
            # A puzzle resumes from its saved moves, so wait until every queued
            # move has been played and saved.
            self._executor.submit(lambda: None).result()
        self._matches.append(match := self._new_match(opponent))
        self.submitted_moves = []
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
            self._queue_step(step)
        else:
            self.campaign.take_hint(self.match.opponent.name)

    def give_up(self) -> None:
        self._queue_step(lambda match: match._replace(is_given_up=True))

    def close(self) -> str:
        """Finish playing and saving, and return a summary of the session."""
        self._leave_match()
        self._executor.shutdown()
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
                                 and number not in self._killed_matches)
        return "\n\n".join([*played, *failures, self.history.close()])

    def _new_match(self, opponent: Opponent) -> MatchState:
        if self.people:
            return MatchState(opponent, self.people, is_secret=False)
        return self.campaign.new_match(opponent)

    def _queue_step(self, step: Callable[[MatchState], MatchState]) -> None:
        """Queue `step` to run on the current match in the background."""
        self._executor.submit(self._run_step, len(self._matches) - 1, step)

    def _run_step(self, number: int,
                  step: Callable[[MatchState], MatchState]) -> None:
        """Apply `step` to match `number`, and store the resulting state."""
        match = self._matches[number]
        try:
            if not match.is_over:
                match = step(match)
                if match.is_over:
                    self.campaign.award(match)
                self._matches[number] = match
                if match.is_over:
                    self._opponent_stack.close()
        except UserError as error:
            cause = tuple(map(one_line, str(error).split("\n")))
            self._matches[number] = match._replace(failure=cause)
        except Exception as crash:  # noqa: BLE001
            # The app raises this exception again on the main thread.
            self._on_change(crash)
        self._on_change(None)

    def _start(self, match: MatchState) -> MatchState:
        if not match.is_ready:
            self._player = MatchRunner(self.campaign, match, self._humans[0],
                                       self._seed, self._opponent_stack)
        return match._replace(is_ready=True)

    def _play(self, match: MatchState, move: str, other: str) -> MatchState:
        self._humans[0].next_move = move
        self._humans[1].next_move = other
        return self._player.play_round(match)

    def _leave_match(self) -> None:
        """Shut down the opponent once the queued rounds have been played.

        A bot that takes too long to play those rounds is killed.
        """
        closed = self._executor.submit(self._opponent_stack.close)
        watchdog = Thread(target=self._kill_bot_if_slow,
                          args=[len(self._matches) - 1, closed])
        watchdog.start()
        # Block the background thread until the watchdog has finished.
        # Otherwise the next match could start, and the watchdog could kill the
        # new match's bot by mistake.
        self._executor.submit(watchdog.join)

    def _kill_bot_if_slow(self, number: int, closed: Future[None]) -> None:
        """Kill the bot of match `number` if it is slow to finish its moves.

        `closed` is a future that completes once the bot has been shut down.
        """
        while not wait([closed], LEAVE_TIMEOUT_SECONDS).done:
            # Imported here because it is slow to load.
            from rps.bots.runner.launch import launcher

            self._killed_matches.add(number)
            launcher.close()
