"""Other people's programs as players. Nothing here is public."""
