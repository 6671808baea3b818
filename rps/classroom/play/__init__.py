"""Playing a tournament's matches. Read bot_match.py first.

bot_match.py          plays the matches between two bots
settings.py           the options that decide a tournament's results
schedule.py           which matches to play, and which bots have failed
scores.py             scores, confidence intervals and ranks
playoff.py            chooses extra matches for the leading bots
workers.py            runs matches in local worker processes
cluster.py            runs matches on a Dask cluster
progress_display.py   shows progress, and estimates the time left
"""
