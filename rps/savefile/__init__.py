"""Keeping a game in a CSV file, and resuming it. Read saved_game.py first.

saved_game.py   SavedGame: the CSV, and the side files that feed it
side_files.py   their names, and which of them may be added
table.py        the rows of a CSV, as a spreadsheet may have left them
resume.py       joins a SavedGame to a SavingGame
saving_game.py  SavingGame, which saves each round before it is shown
progress.py     what the arcade and the puzzles remember, and its folder
"""
