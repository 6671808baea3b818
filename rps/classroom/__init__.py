"""Everything about other people's bots. Read tournament.py first.

Each part imports only the parts below it:

tournament.py   a tournament from start to finish
results/        what is stored, the standings, the grades and the report
play/           the schedule, and the workers that play it
submissions/    from a file, a folder or a download to students and bots
bots/           running one bot: its process, clock, sandbox and version
python_host/    the code inside a Python bot's process
games/          each game, as bots play it
faults.py, folders.py and limits.py hold what those share.
"""
