"""Typed orders: terse lines to entries, and back."""
