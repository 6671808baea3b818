"""The campaign, for the typed game and the arcade. Read ladder.py first.

ladder.py    the opponents, their secrets, and what beating them earns
state.py     one match at one moment, and when it is over
play.py      plays a match, and keeps its rounds
finale.py    the last opponent, which says what it expects, and bluffs
history.py   the file of rounds, with its progress
"""
