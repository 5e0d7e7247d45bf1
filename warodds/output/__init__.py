"""Results laid out as documents, and documents written in each format."""
