"""The hedge sheet: who holds the advantage, and what cover a target has."""
