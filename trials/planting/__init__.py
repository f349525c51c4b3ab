"""Plants one fault in a legal game, and sees what the checker finds."""
