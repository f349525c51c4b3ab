"""Reads VASSAL and VASL files, audits a series of them, and turns it into a log."""
