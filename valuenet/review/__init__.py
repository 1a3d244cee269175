"""Judging a record: its win rates, its turning points, and the page and text that show them."""
