"""Which rounds a file lacks, once a spreadsheet has saved over it.

A spreadsheet saves the rows that it opened, with its user's edits, and knows
nothing of the rounds played since. Nothing records when it opened them, so
that is worked out from the rows, and the caller reports the outcome.
"""

from collections import Counter

from rps.rules import Round

ROWS_COMPARED = 40  # the copy's last, which show where it ends
REACH = 5_000  # how far from its own length that end is looked for
# Rows added or deleted further up shift the rest, at a cost of one edit each.
# Beyond this many, they are taken for one block.
DEAREST_SHIFT = 10


def rounds_covered(copy: list[Round], original: list[Round],
                   at_start: int) -> int:
    """Return how many rounds of `original` there were when `copy` was made.

    `at_start` is how many there were when the game began.
    """
    length = min(len(copy), len(original))
    intact = next((place for place in range(length)
                   if copy[place] != original[place]), length)
    if intact == length:
        return length
    edits = _edits_by_end(copy, original)
    end = min(edits, key=lambda end: (edits[end], abs(end - length)))
    held = _held_in_any_order(copy, original)
    if edits[end] > 1 and held == len(copy):
        return held  # it has been sorted
    # Chance alone can line up half of the rows, so that is poor evidence.
    in_doubt = min(len(copy) - intact, ROWS_COMPARED)
    is_recognised = edits[end] <= max(1, in_doubt / 4)
    return end if is_recognised else max(held, at_start)


def _held_in_any_order(copy: list[Round], original: list[Round]) -> int:
    """Count the rounds of `original` before the first that `copy` lacks."""
    spare = Counter(copy)
    for place, round_ in enumerate(original):
        if not spare[round_]:
            return place
        spare[round_] -= 1
    return len(original)


def _edits_by_end(copy: list[Round], original: list[Round]) -> dict[int, int]:
    """Count the edits that would make `copy` of each original[:end].

    This is Levenshtein's distance, kept to the rows near the copy's end.
    Last rows that match nothing may be typed in, or corrected. They count as
    typed in, for then no round is dropped.
    """
    skipped = max(0, len(copy) - ROWS_COMPARED)
    centre = min(len(copy), len(original))
    ends = range(max(0, centre - REACH),
                 min(len(original), centre + REACH) + 1)
    edits = [min(abs(end - skipped), DEAREST_SHIFT) for end in ends]
    fewest = dict(zip(ends, edits))
    for row in copy[skipped:]:
        above, edits = edits, [edits[0] + 1]
        fewest = {end: count + 1 for end, count in fewest.items()}
        for place, end in enumerate(ends[1:]):
            differs = row != original[end - 1]
            edits.append(min(above[place] + differs, above[place + 1] + 1,
                             edits[place] + 1))
            if not differs:
                fewest[end] = min(fewest[end], above[place])
    return fewest
