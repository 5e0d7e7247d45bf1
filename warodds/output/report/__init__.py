"""The math report (PAR sheet)."""
