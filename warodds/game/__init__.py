"""What is played: cards, the shoe, payouts and rules."""
