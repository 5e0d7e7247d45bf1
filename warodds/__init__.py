"""Exact odds for the card game Casino War."""

__version__ = "1.0.0"
