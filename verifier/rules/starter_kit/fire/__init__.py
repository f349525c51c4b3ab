"""Fire attacks. entry.py follows one shot from start to end, and kinds.py lists each kind of attack."""
