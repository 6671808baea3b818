"""What the opponent thought before the last round. Never the coming one."""

from textual.content import Content

from rps.arcade.drawing import FAINT, THEIRS, bar, line, spread, stack
from rps.arcade.match import Match, Reveal
from rps.rules import MOVES


def mind(match: Match, width: int, is_compact: bool) -> Content:
    """Show its forecast, how often it has been right, and its reason."""
    name, reveals = match.opponent.name, match.reveals[:]
    if not reveals:
        return line(f"It {match.opponent.description}.",
                    "\n" if is_compact else "\n\n",
                    ("After each round, see here what it was thinking."
                     if match.is_ready else "It is getting ready…", FAINT))
    round_, forecast, reason = reveals[-1]
    if forecast:
        title, shares, played = "It expected of you", forecast, round_.move1
    else:
        moves = [each.round_.move2 for each in reveals]
        shares = {move: moves.count(move) / len(moves) for move in MOVES}
        title, played = "No forecast. Its moves", round_.move2
    calls = _calls(reveals)
    tally = f"Called {sum(calls)} of {len(calls)}" if calls else ""
    words = ((f"“{reason}”", "italic") if reason
             else (f"{name} gives no reason.", FAINT))
    if is_compact:
        heading = spread((title, f"bold {THEIRS}"), f"{tally} ", width)
        bars = line(*(_share(move[0], shares[move], move == played,
                             width // 3 - 1) + " " for move in MOVES))
        return stack([heading, bars, words])
    bars = stack(_share(f"{move:<8}", shares[move], move == played, width)
                 for move in MOVES)
    marks = line(*(("●", THEIRS) if call else ("○", FAINT) for call in calls))
    record = (f"{tally} this match", "bold") if calls else "No call yet"
    return stack([(title, "bold"), bars, "", record, marks, "", words])


def _share(label: str, share: float, was_played: bool, width: int) -> Content:
    words = line(f"{'▸' if was_played else ' '}{label}{share:>5.0%} ")
    return words.stylize("bold" if was_played else "") + bar(
        share, width - words.cell_length, THEIRS)


def _calls(reveals: list[Reveal]) -> list[bool]:
    """Say, of each call, whether it was right. An even forecast makes none.

    A player that has no forecast calls a move by playing what beats it.
    """
    return [max(forecast, key=forecast.__getitem__) == round_.move1
            if forecast else round_.winner == 2
            for round_, forecast, _ in reveals
            if not forecast or len(set(forecast.values())) > 1]
