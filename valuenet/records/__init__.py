"""The files that people save games in: SGF, GIB and NGF, and notes that are added to them."""
