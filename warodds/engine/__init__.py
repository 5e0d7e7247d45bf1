"""Counts the deals and settles them."""
