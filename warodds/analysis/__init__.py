"""The questions that can be asked of a game, one to a module."""
