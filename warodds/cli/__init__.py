"""The commands: read options, call the library, print."""
