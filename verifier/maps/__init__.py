"""Terrain by hex and by hexside. Knows what is where, not what it does."""
