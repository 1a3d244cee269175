"""Games as training data: datasets, their labels, and batches of examples."""
