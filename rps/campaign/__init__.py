"""The campaign, for the typed game and the arcade. Read ladder.py first.

ladder.py    the opponents, their secrets, and what beating them earns
match_state.py     one match at one moment, and when it is over
match_runner.py      plays a match, and keeps its rounds
finale.py    the last opponent, which says what it expects, and bluffs
saved_rounds.py   the file of rounds, with its progress
"""
