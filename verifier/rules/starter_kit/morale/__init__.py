"""What an attack does to its targets: casualties, morale checks and wounds."""
