"""A hand log or an operator's totals, set against the rules."""
