"""The sum of many independent rounds, on a lattice of whole steps."""
