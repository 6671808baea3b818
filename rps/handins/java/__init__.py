"""Java bots: protocol programs, and the players of the Nim lab."""
