"""Checking one of our own reports by making it again: it is too rich for the vocabulary."""
