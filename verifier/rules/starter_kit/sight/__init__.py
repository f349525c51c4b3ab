"""Lines of sight, traced by hexes or from the drawing of a board."""
