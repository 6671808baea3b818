"""The code that runs inside a Python bot's process. Read server.py first.

server.py        reads requests from rps, and sends back the bot's answers
forkserver.py    starts the process quickly, on Linux
bootstrap.py     imports this copy of rps in a new process
adapters.py      gives every bot format the same move() and learn()
source.py        loads the bot's file
notebook.py      extracts the Python from a Jupyter notebook
discovery.py     finds the bots in a file, using functions.py and syntax.py
diagnosis.py     turns an exception into a Fault: a report for the bot's author
python2.py       runs old rpscontest bots under Python 3
file_access.py   detects whether the bot reads anything but its own files
randomness.py    seeds the bot, and records whether it uses random numbers
"""
