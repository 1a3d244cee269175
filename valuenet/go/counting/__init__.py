"""The end of a game: which stones are dead, and who owns each point."""
