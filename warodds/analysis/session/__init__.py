"""Many rounds, with a shuffle before each."""
