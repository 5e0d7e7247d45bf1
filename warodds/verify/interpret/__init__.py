"""From tables and paragraphs to claims, and to what could not be read. It judges nothing."""
