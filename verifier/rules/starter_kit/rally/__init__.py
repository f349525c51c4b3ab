"""The rally phase."""
