"""The parts of fuzz.py: good samples, their mutation, and the judging of one run of a command."""
