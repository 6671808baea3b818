"""Checking and grading a class's bots. Read tournament_steps.py first.

The bots are run by rps.bots. In this list, a module or package never imports
one that is listed above it:

tournament_steps.py   a tournament from start to finish
results/              stored matches, standings, grades and the report
play/                 the schedule, and the workers that play it
submissions/          finding the students and bots in a folder or download
"""
