"""The full-screen game, built on Textual. Read app.py first.

app.py           the key bindings, and switching between pages
frame.py         the title, key bar and status line around every page
match_view.py    the page that shows a match in play
card.py          the page that shows a match's result
pages.py         the pages that list the opponents and the user's records
drawing.py       helpers for drawing text and charts
hand_art.py      the pictures of hands
controller.py    plays the campaign's matches on a background thread
outside_bot.py   loads someone else's bot as an opponent
driver.py        reads the keyboard, and exits cleanly if the terminal closes
"""
