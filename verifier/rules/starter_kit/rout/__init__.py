"""The rout phase."""
