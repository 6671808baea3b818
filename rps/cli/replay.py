"""rps replay: show a match from a tournament, move by move."""

import os
from pathlib import Path

from rps.bots.games import BotGame
from rps.classroom.results.stored_matches import Recording, StoredMatches
from rps.cli.options import Parser
from rps.console.screen import columns, show
from rps.savefile.saved_game import write_saved_game
from rps.stats.overview import describe_game
from rps.support.errors import UsageError
from rps.support.text import counted, one_line

EPILOG = """\
If one of the two bots failed against the other, that match is shown, and
otherwise their first. Of a Nim match, one lost game is shown.

examples:
  rps replay results/ mybot adaptive
  rps replay results/ mybot adaptive --save lost.csv
"""


def run(arguments: list[str]) -> None:
    """Show the stored match between two bots, and save it if asked to."""
    parser = Parser("rps replay", "Show a tournament's match, round by round, "
                    "and then its statistics.", EPILOG)
    parser.add("results RESULTS", "the tournament's --out folder")
    parser.add("first NAME",
               "the student or the bot whose side is shown")
    parser.add("second NAME", "its opponent")
    parser.add("--save FILE", "also write the match to a new file, as the "
               "first bot's saved game")
    options = parser.parse_intermixed_args(arguments)
    stored = StoredMatches(options.results)
    recording = stored.recording(options.first, options.second)
    rounds = recording.replay.rounds
    # Save before showing the match. If the output is piped to a pager, closing
    # the pager can end this program early.
    if options.save is not None:
        if rounds is None:
            raise UsageError(f"a game of {stored.game_type.title} cannot be "
                             "saved, so leave out --save")
        write_saved_game(Path(os.path.expanduser(options.save)), rounds)
    _show(recording, stored.game_type)
    if options.save is not None:
        show(f"\nSaved {counted(len(rounds or ()), 'round')} to "
             f"{one_line(options.save)}.")


def _show(recording: Recording, game_type: BotGame) -> None:
    names, number, result, (lines, rounds) = recording
    first, second = map(one_line, names)
    show(f"{game_type.title}: {first} against {second}, match {number:,}.")
    if lines:
        show("\n".join(["", *lines]))
    if rounds:
        show(f"\nStatistics for {first}:")
        show(describe_game(rounds, (), game_type.rulebook, columns()))
    if result.fault:
        show("\n    ".join([
            f"\n{one_line(result.culprit)} failed: {result.fault}",
            *result.fault.detail_lines()]))
    else:
        wins, losses, draws = result.totals
        drawn = f", drew {draws:,}" if game_type.has_draws else ""
        show(f"\nIn the whole match {first} won {wins:,}{drawn} and lost "
             f"{losses:,}.")
