"""The full-screen game, built on Textual. Read app.py first.

app.py           the keys, and which page is showing
frame.py         the title, key bar and status line around every page
match_view.py    the page that shows a match in play
card.py          the page that shows a match's result
pages.py         the ladder and the records
drawing.py       helpers for drawing text and charts
hand_art.py      the pictures of hands
controller.py    plays the campaign's matches on a background thread
outside_bot.py   someone else's bot, as an opponent
driver.py        reads the keyboard, and survives a closed terminal
"""
