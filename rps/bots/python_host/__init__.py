"""The code that runs inside a Python bot's process. Read server.py first.

server.py        makes the bot speak the line protocol
forkserver.py    starts the process quickly, on Linux
bootstrap.py     imports this copy of rps in a new process
adapters.py      gives every bot format the same move() and learn()
source.py        loads the bot's file
notebook.py      extracts the Python from a Jupyter notebook
discovery.py     finds the bots in a file, using functions.py and syntax.py
diagnosis.py     turns an exception into a fault
python2.py       runs old rpscontest bots under Python 3
file_access.py   records which files the bot reads
randomness.py    seeds the bot, and records whether it uses random numbers
"""
