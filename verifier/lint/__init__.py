"""Advice to the authors of maps and scenarios. It knows no rule set."""
