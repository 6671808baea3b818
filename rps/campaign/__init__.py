"""The campaign, for the typed game and the arcade. Read ladder.py first.

The player "cracks" each opponent by working out its secret rule, and winning
five rounds in a row.

ladder.py         the opponents, their hints, and the player's progress
match_state.py    the state of one match, and when the match is over
match_runner.py   plays a match, and saves its rounds
finale.py         the last opponent, which announces its guesses and bluffs
saved_rounds.py   the saved game and the progress file
"""
