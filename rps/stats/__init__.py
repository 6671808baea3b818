"""What a list of rounds shows. Read overview.py first.

overview.py       the summary, the chart of the lead, and the records
habits.py         a player's habits, in words
known_habits.py   the habits that are looked for
evidence.py       telling a habit from luck
binomial.py           whether a score could be luck
"""
