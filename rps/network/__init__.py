"""A game with a friend on another computer. Read friend.py first.

friend.py     the Player that stands for the friend, and sees that all is fair
link.py       messages that arrive once and in order, across lost connections
meeting.py    how the host lets the guest in, and nobody else
wire.py       one connection, whose every line is signed with the code
desk.py       the keyboard and the screen, while the friend may act at any time

docs/friend.md describes the protocol.
"""
