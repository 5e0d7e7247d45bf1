"""Claimed figures: reading them, judging them and finding why they are wrong."""
