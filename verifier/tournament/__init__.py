"""Audits a folder of games: each by itself, and then all against each other."""
