"""Several seats against one dealer."""
