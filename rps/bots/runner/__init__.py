"""Running one bot. Read bot.py first.

bot.py             a class for each kind of bot
run_options.py     the settings with which bots are run
digests.py         hashes that show whether a bot has changed
launch.py          starts and ends a bot's process
sandbox.py         restricts what the process can access
process.py         sends lines to the process, and reads its answers
clock.py           measures the time that the process uses
line_protocol.py   makes the process look like an ordinary player
bot_output.py      keeps or shows what the bot prints
missing_files.py   explains why a bot could not find a file
in_process.py      runs a bot that has no file (one typed in the REPL)
checkup.py         tests one bot, for `rps check`
"""
