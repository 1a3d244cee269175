"""Whole training recipes, each resumable from its folder."""
