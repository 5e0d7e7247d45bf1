"""Derivations that can be redone on paper."""
