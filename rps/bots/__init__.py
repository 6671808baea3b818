"""Running a bot that someone else wrote. Read runner/bot.py first.

This package is used by the game at the text prompt, by the full-screen game
and by class tournaments. Each entry in this list imports only the entries that
are listed after it:

runner/        running one bot in a timed, optionally sandboxed process
python_host/   the code that runs inside a Python bot's process
games/         the code that runs and tests bots in each game
faults.py      the ways in which a bot can fail
folders.py     choosing and copying a bot's files
limits.py      the time, memory and output that a bot is allowed
"""
