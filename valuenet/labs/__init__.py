"""The checks of the book's labs. Each rejects the usual mistakes with a hint."""
