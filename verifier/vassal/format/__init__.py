"""Reads VASSAL's and VASL's files, and puts a game's logs in order."""
