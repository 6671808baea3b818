"""Find the students and bots that a user names. Read finder.py first.

finder.py          turns names, paths, commands and Python classes into bots
roster.py          lists the entrants and their opponents
named_paths.py     works out which files and folders the user has named
single_file.py     finds the bots in a file or command that is named by itself
class_folder.py    lists a class's submissions, and finds all of their bots
entry.py           describes one submission, and a class's list of them
entry_bots.py      finds the bots in one submission
late_work.py       adds the submissions in a class's late/ folder
student_lookup.py  looks up a student by name or id
unique_names.py    lengthens names that would otherwise clash
refusals.py        rejects paths that name only part of a class's work
project.py         recognises a folder that holds one bot rather than a class
platforms.py       parses the file names of Canvas, Moodle and other platforms
downloads.py       groups the files in a platform's download by student
workspace.py       unpacks zips into a temporary folder
examine.py         finds the bots in one file
java.py            finds the bots in a Java file, and the files that they need
java_compiler.py   parses and compiles Java in a helper process
imports.py         works out which files import or mention each other
"""
