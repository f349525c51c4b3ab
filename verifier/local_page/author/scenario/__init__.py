"""The scenario's half of the editor: its settings, units, areas, victory conditions and tables."""
