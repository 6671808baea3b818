"""The campaign: a series of opponents to beat. Read ladder.py first.

Each opponent plays by a secret rule. The player "cracks" an opponent by
working out the rule and winning five rounds in a row. This package is used by
both interfaces: the plain text game, and the full-screen "arcade".

ladder.py         the opponents, their hints, and the player's progress
match_state.py    the state of one match, and when the match is over
match_runner.py   plays a match, and saves its rounds
finale.py         the last opponent, which announces its guesses but may bluff
saved_rounds.py   the saved game and the progress file
"""
