"""The counters as printed, and as they are in play."""
