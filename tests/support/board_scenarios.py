"""A scenario on a drawn board, and a house to draw on it."""

from tests.support.drawn_boards import STONE, Sketch, layout
from tests.support.mail_players import firefight


def house(left, right=135):
    """In C3, over these columns of pixels."""
    return Sketch().box(STONE, left, 145, right, 178)


def scenario(*units, **changes):
    return firefight(*units or ("A 6-6-6 C1", "G 4-6-7 C5"), map=layout("a"), **changes)
