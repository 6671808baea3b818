"""What runs on the bot's side of the line protocol, next to its own code."""
