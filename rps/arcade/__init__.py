"""The full-screen game, on Textual. Read app.py first.

app.py         the keys, and which page is showing in the frame of frame.py
board.py       the page of a match in play, and card.py the page of its end
pages.py       the ladder and the records
drawing.py     what they are drawn with, and hands.py the pictures of hands
session.py     plays each match of rps.campaign, on a thread of its own
guest.py       someone else's bot, as an opponent
terminal.py    reads the keys, whatever the terminal does
"""
