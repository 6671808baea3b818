"""The full-screen game, on Textual. Read app.py first.

app.py         the keys, and which page is showing in the frame of frame.py
board.py       the page of a match in play, and pages.py the other pages
drawing.py     what they are drawn with, and hands.py the pictures of hands
session.py     plays the matches, against those of opponents.py
terminal.py    reads the keys, whatever the terminal does
history.py     every round played, and the file that keeps them
"""
