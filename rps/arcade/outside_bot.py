"""Loads someone else's bot as an opponent in the arcade."""

from collections.abc import Iterator
from contextlib import contextmanager

from rps.bots.runner.process import Runner
from rps.bots.runner.run_options import RunOptions
from rps.campaign.match_state import GAME, Opponent
from rps.catalogue import name_for_records
from rps.classroom.submissions.finder import find_one, use_sandbox
from rps.seats import AnyPlayer
from rps.support.text import one_line


def load_outside_bot(who: str, seconds: float | None = None,
                     sandbox: bool | None = None) -> Opponent:
    """Return an Opponent that runs someone else's bot.

    `who` identifies the bot, such as "mybot.py".
    `seconds` is the bot's time limit for a match, or None for the default.

    Raise UserError if the bot cannot be found.
    """
    options = RunOptions(GAME.name, seconds,
                         sandbox=use_sandbox([[who]], GAME.name, sandbox))
    bot = find_one(who, options)

    @contextmanager
    def seated(seed: int, rounds: int) -> Iterator[AnyPlayer]:
        with (Runner(options._replace(rounds=rounds)) as runner,
              bot.running(runner) as new_player):
            yield new_player(seed)

    return Opponent(one_line(name_for_records(bot.name)),
                    one_line(f"is your guest ({bot.format or 'broken'})"),
                    seated)
