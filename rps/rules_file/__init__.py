"""Reading and writing a game's rules as text. Read reader.py first.

reader.py     reads a rules file, and works out which words are its moves
sentence.py   parses one line, such as "well swallows rock and scissors"
stored.py     the strict format in which rps stores and sends rules
"""
