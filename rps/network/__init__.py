"""A game with a friend on another computer. Read protocol.py first.

protocol.py    the rules of the exchange, with no sockets and no threads
messages.py    what the two sides can say to each other
session.py     runs the protocol over one connection after another
connecting.py     how the host lets the guest in, and nobody else
connection.py        one connection, whose every line is signed with the code
addresses.py   this computer's addresses
terminal.py    the keyboard and the screen, while the friend acts at any time

docs/friend.md describes the protocol.
"""
