"""The full-screen game: a view of a Game, with no rule or score of its own."""
