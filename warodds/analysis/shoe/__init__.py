"""What the cards already dealt do to the odds."""
