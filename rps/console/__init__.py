"""How a game speaks and asks: commentary, the prompt, colour, safe text."""
