"""What a tournament or a check reports. Read standings.py first.

standings.py   the ranking of bots, and grades.py the ranking of students
marks.py       who has which of the four basic players, after a check
folder.py      the results folder, with gradebook.py, feedback.py and report.py
journal.py     the stored matches and moves, which stored_matches.py looks up
version_check.py     whether a stored match still counts
"""
