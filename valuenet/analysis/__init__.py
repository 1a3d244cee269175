"""Measurements behind the chapters, and their cache."""
