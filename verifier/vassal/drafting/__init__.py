"""Drafts a scenario from a VASSAL save."""
