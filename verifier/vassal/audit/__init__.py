"""What a series of VASSAL logs shows about itself, whatever the game."""
