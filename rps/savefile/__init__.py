"""Saving a game in a CSV file, and resuming it. Read saved_game.py first.

While a game runs, its rounds go to a temporary "side file" in the user's data
folder. When the game ends, the rounds are moved from there to the CSV.

saved_game.py       SavedGame, which reads the CSV and adds rounds to it
side_files.py       names the side files, and tracks which have been added
old_side_files.py   imports the side files that earlier releases left
table.py            parses a CSV, even if a spreadsheet has changed its layout
resume.py           resumes a game from a SavedGame, and saves its new rounds
saving_game.py      SavingGame, which saves each round before showing it
progress.py         the progress file of the campaign and the puzzles
data_folder.py      finds the user's data folder
"""
