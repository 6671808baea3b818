"""Small helpers that don't depend on any game. Read errors.py first.

errors.py    errors that the user can fix, which are shown without a traceback
text.py      making untrusted text safe to show, and building messages
files.py     writing and locking files without losing their contents
seeds.py     deriving one random seed from another
advice.py    building suggested commands that work in the user's shell
windows.py   Windows system calls that the standard library lacks
"""
