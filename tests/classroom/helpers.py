"""Running bots and tournaments from a test, without the command."""

import io
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import redirect_stdout

import pytest

from rps import CyclePlayer, Game, tournament
from rps.bots.faults import BotFailed
from rps.bots.games import hand_game
from rps.bots.runner.process import Runner
from rps.bots.runner.run_options import RunOptions
from rps.bots.runner.sandbox import why_no_sandbox
from rps.classroom.submissions.finder import find, find_one
from rps.cli import check
from rps.support.errors import UserError
from tests.helpers import words_of, write

CLASSIC = RunOptions("rps")


def run_tournament(*entrants, sandbox=False, matches=10, **options):
    """Unless told otherwise: few matches, and no sandbox."""
    return tournament.run_tournament(*entrants, sandbox=sandbox,
                                     matches=matches, **options)


def moves_of(who, rounds=4, seed=1, seconds=None):
    """Play a bot against cycle, and return its moves."""
    options = CLASSIC._replace(seconds=seconds)
    bot = find_one(str(who), options)
    with bot.running(Runner(options._replace(rounds=rounds))) as make:
        game = Game(make(seed), CyclePlayer(), output=None)
        game.play_game(rounds)
    return [round_.move1 for round_ in game.rounds]


def fault_of(who, **options):
    with pytest.raises(BotFailed) as failure:
        moves_of(who, **options)
    return failure.value.fault


def look(files):
    """Write a folder; return each entrant's kind of fault, and the notes."""
    for name, text in files.items():
        write(f"class/{name}", text)
    entrants, notes, *_ = find("class", CLASSIC)
    return {each.name: each.fault and each.fault.kind
            for each in entrants}, "\n".join(map(str, notes))


class InThisProcess(ThreadPoolExecutor):
    """Stands in for the worker processes."""

    def first_done(self, futures):
        return wait(futures, return_when=FIRST_COMPLETED).done.pop()

    close = ThreadPoolExecutor.shutdown


def quick_check(*arguments):
    """Return what `rps check` says, after short matches in this process."""
    with (pytest.MonkeyPatch.context() as patch,
          redirect_stdout(io.StringIO()) as output):
        patch.setattr(hand_game, "DEFAULT_ROUNDS", 12)
        patch.setattr(check, "Workers", InThisProcess)
        try:
            check.run(words_of(["check", *arguments])[1:])
        except UserError as error:
            print(error)
    return output.getvalue()


needs_a_sandbox = pytest.mark.skipif(bool(why_no_sandbox()),
                                     reason="needs a working bubblewrap")
SANDBOXES = [False, pytest.param(True, marks=needs_a_sandbox)]
