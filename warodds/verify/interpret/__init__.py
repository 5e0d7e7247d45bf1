"""Turns what a file holds into claims. Whatever it does not know whole is open."""
