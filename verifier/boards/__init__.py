"""VASL board archives: their pixels, the hex map in them, and lines across the drawing."""
