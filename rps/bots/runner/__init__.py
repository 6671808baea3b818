"""Running one bot. Read bot.py first.

bot.py          a class for each kind of bot, and options.py for how it is run
digests.py      what its version is made of
launch.py       starts and ends its process, and sandbox.py contains it
process.py      talks to that process, on the clock of clock.py
protocol.py     makes the process look like an ordinary player
prints.py       keeps or shows what it prints
missing_files.py   says why it could not find a file
in_process.py   guards a class that has no file
checkup.py      tries it out, for `rps check`
"""
