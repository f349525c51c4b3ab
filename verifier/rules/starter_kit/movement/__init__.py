"""The movement and advance phases."""
