"""Weapons changing hands, and being mended or destroyed."""
