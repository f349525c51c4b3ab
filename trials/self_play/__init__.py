"""Whole random legal games of both rule sets, from a seed."""
