"""Turns a series of VASSAL logs into the entries of a log."""
