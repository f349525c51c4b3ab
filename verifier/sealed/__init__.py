"""The rules of play by mail, for any game: seals, proved dice, take-backs and disputes."""
