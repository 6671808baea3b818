"""From what a user names to students and their bots. Read who.py first.

roster.py         gathers the entrants, and who.py finds each WHO
single_file.py    a file or a command that is named by itself
class_folder.py   a folder of submissions, as students.py lists it
downloads.py      a platform's download, with platforms.py and unzip.py
examine.py        the bots in one file, with java.py and java_compiler.py
imports.py        which files use which
"""
