"""Running a bot that someone else wrote. Read runner/bot.py first.

The typed game, the arcade and the classroom all use this package. Each part
imports only the parts below it:

runner/        running one bot: its process, clock, sandbox and version
python_host/   the code that runs inside a Python bot's process
games/         each game, as bots play it
faults.py      the ways in which a bot can fail
folders.py     choosing and copying a bot's files
limits.py      the time, memory and output that a bot is allowed
"""
