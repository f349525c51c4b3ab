"""How the Starter Kit looks in VASL."""
