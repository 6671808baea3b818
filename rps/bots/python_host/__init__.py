"""The code inside a Python bot's process. Read server.py first.

forkserver.py, bootstrap.py   how that process begins
server.py                puts the bot behind the line protocol
adapters.py              makes each format look like move() and learn()
source.py, notebook.py   load the bot's file
survey.py                finds the bots in it, with functions.py and syntax.py
blame.py, python2.py     turn an exception into a fault
observer.py, chance.py   see what the bot reads, and its use of chance
"""
