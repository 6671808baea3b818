"""Small helpers that know nothing of any game. Read errors.py first.

errors.py    errors that are the user's to fix, and so need no traceback
text.py      other people's text, made safe to show
files.py     writing a file without losing what it held
seeds.py     deriving one seed from another
advice.py    commands to suggest, which work in the user's own shell
windows.py   the calls that Python's library lacks on Windows
"""
