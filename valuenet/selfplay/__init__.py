"""The one loop that plays many games at once, and ways to choose their moves."""
