"""Self-play written as the VASSAL logs that people would have sent. It shares no code with the importer."""
