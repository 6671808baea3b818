"""From what a user names, a file or a folder, to students and their bots."""
