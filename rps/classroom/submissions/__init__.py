"""From what a user names to students and their bots. Read finder.py first.

roster.py         gathers the entrants, and finder.py finds each WHO
named_paths.py    the files and folders that the WHOs name
single_file.py    a file or a command that is named with no class
class_folder.py   a class, as a list of entry.py's, with entry_bots.py for each
late_work.py      the class's late/ folder
student_lookup.py       looks up a student by name
unique_names.py      longer names, where two would be the same
refusals.py       paths that may not be named together, or alone
project.py        a folder that is no class, but one bot's
downloads.py      a platform's download, as platforms.py names it
workspace.py      where zips are unpacked
examine.py        the bots in one file, with java.py and java_compiler.py
imports.py        which files use which
"""
