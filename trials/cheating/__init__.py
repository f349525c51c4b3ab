"""A dishonest player. He changes honest games in his own favour, and none may then be called legal.

`ways.py` says what a way of cheating is, `families/` has the ways, and `attempts.py` judges one try.
"""
