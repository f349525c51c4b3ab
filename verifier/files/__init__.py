"""From bytes to valid documents: encodings, limits, schemas, lines and columns."""
