"""Checking, ranking and grading a class's bots. Read tournament.py first.

The bots are run by rps.bots. Each part imports only the parts below it:

tournament.py   a tournament from start to finish
results/        what is stored, the standings, the grades and the report
play/           the schedule, and the workers that play it
submissions/    finding the students and bots in a file, folder or download
"""
