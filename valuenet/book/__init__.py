"""What only the book's chapters use."""
