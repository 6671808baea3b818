"""A game as text, such as "well swallows rock". Read reader.py first.

reader.py     a rules file: what its moves are, and whether it makes a game
sentence.py   one line of that file: its winner, its verbs and its losers
stored.py     the plain form in which rps stores a game, and sends it
"""
