"""Long seeded trials of the verifier: self-play, planted faults, cheating, oracles, fuzzing and limits."""
