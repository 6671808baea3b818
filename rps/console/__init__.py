"""The typed game's input and output. Read prompt.py first.

prompt.py       asks for a move, and answers summary, quit and other commands
commentary.py   Console, which says all that a game says
spellings.py    what may be typed for a move
why.py          asks a player to explain its move
wrappers.py     the players behind --explain and --sealed, with commitment.py
keyboard.py     reads one line, and screen.py shows one
"""
