"""Keeping a game in a CSV file, and resuming it. Read saved_game.py first.

saved_game.py       SavedGame: the CSV, and the side files that feed it
side_files.py       where those wait, and whether one has been added
old_side_files.py   takes in the side files of earlier releases
table.py            the rows of a CSV, as a spreadsheet may have left them
resume.py           joins a SavedGame to a SavingGame
saving_game.py      SavingGame, which saves each round before it is shown
progress.py         what the arcade and the puzzles remember
data_folder.py      the user's own folder for rps
"""
