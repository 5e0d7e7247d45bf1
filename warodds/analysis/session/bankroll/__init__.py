"""Whether a balance lasts."""
