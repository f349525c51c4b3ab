"""Ambush, close combat and melee."""
