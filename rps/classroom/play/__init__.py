"""Playing a tournament's matches. Read bot_match.py first.

settings.py   what was asked for
schedule.py   who plays whom, and which bots are out
scores.py     scores and their intervals, in which each student counts once
playoff.py    more matches for the leaders
workers.py    hands matches to local processes, or to those of cluster.py
progress_display.py   how far it has come
"""
