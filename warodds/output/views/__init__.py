"""One module for each command: its result laid out as a document."""
