"""A user's file as tables and paragraphs, each with its place. Nothing here knows the game."""
