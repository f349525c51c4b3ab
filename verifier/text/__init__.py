"""English for messages, and when two spellings are one name."""
