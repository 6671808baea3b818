"""From what a user names to students and their bots. Read who.py first.

roster.py         gathers the entrants, and who.py finds each WHO
single_file.py    a file or a command that is named by itself
class_folder.py   a folder of submissions
downloads.py      a zip or a platform's download, as platforms.py names it
examine.py        the bots in one file, with java.py and java_compiler.py
imports.py        which files use which
"""
