"""Statistics about a list of rounds. Read overview.py first.

overview.py       the summary, the chart of the lead, and the table of results
habits.py         describes a player's habits in words
known_habits.py   the habits that are searched for
evidence.py       decides which habits are unlikely to be luck
binomial.py       tests whether a count or a score could be luck
"""
