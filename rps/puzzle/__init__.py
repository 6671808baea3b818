"""The daily puzzle. Read daily.py first.

Before each round, the opponent shows a sign, or "tell", such as a grin. The
player must work out the secret rule that links each sign to a move.

daily.py    builds a day's puzzle, and works out its par (target score)
twists.py   the kinds of puzzle: the usual one, and seven hard ones
record.py   saves the player's attempts, from `rps puzzle` or the arcade

Puzzles are numbered by day, and puzzle N must be the same in every release.
All the randomness therefore comes from SHA-256. Never change the code in a way
that would make an existing puzzle different.
"""
