"""A game with a friend on another computer. Read protocol.py first.

protocol.py     the protocol as a state machine, with no sockets or threads
messages.py     the types of message, and how they are parsed
session.py      runs the protocol on threads, across reconnections
connecting.py   accepts and makes connections, and checks the join code
connection.py   one TCP connection, on which every message is signed
addresses.py    finds this computer's IP addresses
terminal.py     shows the friend's actions while the user is typing

docs/friend.md describes the protocol.
"""
