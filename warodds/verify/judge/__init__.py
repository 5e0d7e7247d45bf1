"""From claims to verdicts and their causes. It never changes how a claim was read."""
