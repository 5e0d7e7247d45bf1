"""The questions that can be asked of a game: a module or a folder for each."""
