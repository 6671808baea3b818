"""Testing a bot, for `rps check` and for a tournament's feedback."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter
from typing import Any, NamedTuple

from rps.bots.faults import BotFailed, Fault
from rps.bots.games.base import (
    Coaching,
    Findings,
    NewPlayer,
    Position,
    Trial,
)
from rps.bots.runner.bot import Bot
from rps.bots.runner.process import Runner
from rps.bots.runner.run_options import RunOptions
from rps.support.seeds import derive_seed


class Checkup(NamedTuple):
    """The result of testing a bot.

    If the bot has a `fault`, its `findings` contain only warnings.
    """

    findings: Findings
    fault: Fault | None = None
    seconds_a_move: float = 0

    def sentences(self) -> list[str]:
        """Describe the bot's style of play and any warnings, as sentences."""
        likeness = self.findings.likeness
        sentences = [f"It {likeness}."] if likeness else []
        return sentences + [f"Warning: {each}"
                            for each in self.findings.warnings]


class Stopwatch:
    """Wraps a player, and adds up the time spent in move() and learn().

    timing() switches to another player without resetting the totals.
    """

    moves, seconds = 0, 0.0

    def timing(self, player: Any) -> "Stopwatch":
        self._player = player
        return self

    def move(self, *position: Position) -> Any:
        self.moves += 1
        return self._time(self._player.move, *position)

    def learn(self, my_move: str, their_move: str) -> None:
        self._time(self._player.learn, my_move, their_move)

    def _time(self, method: Callable[..., Any], *arguments: object) -> Any:
        start = perf_counter()
        answer = method(*arguments)
        self.seconds += perf_counter() - start
        return answer


def check_up(bots: Sequence[Bot], options: RunOptions, seed: int,
             coaching: Coaching) -> list[Checkup]:
    """Test each bot, and return the results.

    The bots must come from the same file, because they share one sandbox.
    The same `seed` always gives the same matches.
    """
    options = options._replace(is_a_check=True)
    with Runner(options) as shared:
        return [_check_up(bot, Runner(options, shared), seed, coaching)
                for bot in bots]


def _check_up(bot: Bot, runner: Runner, seed: int,
              coaching: Coaching) -> Checkup:
    stopwatch = Stopwatch()

    @contextmanager
    def run_bot() -> Iterator[NewPlayer]:
        # Assume that the bot uses randomness, unless the match shows that it
        # does not.
        runner.may_vary = True
        with bot.running(runner) as new_player:
            yield lambda which: stopwatch.timing(
                new_player(derive_seed(seed, which)))

    try:
        with runner:
            findings, fault = runner.options.game_type.check(Trial(
                run_bot, lambda: runner.may_vary, seed, coaching,
                bot.class_name, bot.row_names)), None
    except BotFailed as failure:
        findings, fault = Findings(), failure.fault
    warnings = [*bot.warnings, *sorted(runner.warnings), *findings.warnings]
    remarks = list(findings.remarks)
    if runner.has_printed and coaching is not Coaching.NONE and not fault:
        remarks.append("It prints. To see that, give it as the --player of a "
                       "game, with --debug.")
    return Checkup(findings._replace(warnings=warnings, remarks=remarks),
                   fault, stopwatch.seconds / max(1, stopwatch.moves))
