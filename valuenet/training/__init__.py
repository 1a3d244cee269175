"""Datasets, the trainer and self-play."""
