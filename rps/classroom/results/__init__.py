"""What a tournament stores and reports. Read standings.py first.

standings.py   the ranking of bots, and grades.py the ranking of students
folder.py      the results folder, with gradebook.py and report.py
journal.py     the stored matches and moves, which replay.py looks up
version.py     whether a stored match still counts
"""
