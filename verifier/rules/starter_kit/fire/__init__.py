"""Fire: who may shoot, with what strength, and what comes of it."""
