"""The results of a tournament or of `rps check`. Read standings.py first.

standings.py        ranks the bots
grades.py           ranks the students by their best bots
marks.py            grades the assignment (RockPlayer etc.) for `rps check`
folder.py           writes the results folder, keeping the teacher's edits
gradebook.py        writes students.csv, and reads the last run's rows
feedback.py         writes the feedback for each student
report.py           writes report.html
journal.py          stores the matches and their moves
stored_matches.py   looks up a stored match, for `rps replay`
version_check.py    decides whether a stored match can be reused
"""
