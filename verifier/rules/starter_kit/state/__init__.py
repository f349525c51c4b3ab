"""The state of a game, and what missing rolls leave unknown about it."""
