"""An opponent whose tells give its moves away. Read daily.py first.

daily.py     the puzzle for a number, and its par
twists.py    the kinds of puzzle: the usual one, and seven hard ones
record.py    a person's tries, which the typed game and the arcade both keep

A number must give the same puzzle in every release. So all chance here comes
from SHA-256, and nothing that goes into a Puzzle may change.
"""
