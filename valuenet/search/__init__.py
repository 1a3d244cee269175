"""Monte Carlo tree search, players and matches."""
