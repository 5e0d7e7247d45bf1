"""Figures as closed forms, and the numbers of the rules that give them."""
