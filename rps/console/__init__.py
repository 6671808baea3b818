"""Input and output for games played by typing. Read prompt.py first.

prompt.py         asks for a move, and handles commands such as help and quit
round_prompt.py   adds the commands `summary`, `history`, `habits` and `why`
commentary.py     Console, which announces each round and the result
spellings.py      the ways in which a move may be typed
why.py            asks a bot to explain its last move
wrappers.py       wraps a bot, for the --explain and --sealed options
commitment.py     hashes a move, to prove later that it was not changed
keyboard.py       reads a line of input
screen.py         prints text, with word wrapping and colour
"""
