"""Maps, counters and evidence as SVG. Nothing here judges."""
