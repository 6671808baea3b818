"""The full-screen game, on Textual. Read app.py first.

app.py         the keys, and which page is showing in the frame of frame.py
board.py       the page of a match in play, and card.py the page of its end
pages.py       the ladder and the records
drawing.py     what they are drawn with, and hands.py the pictures of hands
session.py     plays each match of match.py, on a thread of its own
campaign.py    the opponents' secrets, and what beating them earns
history.py     the files of rounds and of progress
terminal.py    reads the keys, whatever the terminal does
"""
