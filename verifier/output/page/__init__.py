"""The game on its map, as one web page. The page computes no rule, and draws nothing itself."""
