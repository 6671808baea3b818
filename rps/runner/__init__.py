"""Running a bot: its launcher, its process and its clock."""
