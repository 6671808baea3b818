"""The daily puzzle. Read daily.py first.

Before each round, the opponent shows a sign, or "tell", such as a grin. The
player must work out the secret rule that links the signs to its moves.

daily.py    builds the puzzle for a number, and works out its par
twists.py   the kinds of puzzle: the usual one, and seven hard ones
record.py   saves the player's tries, for the typed game and the arcade

A number must give the same puzzle in every release. All the randomness
therefore comes from SHA-256, and nothing that affects a Puzzle may change.
"""
