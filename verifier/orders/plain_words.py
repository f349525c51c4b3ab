"""The small words of English that orders have in every game."""

ARTICLES = ("the", "my", "our", "a", "an", "his", "its", "their")
IN = ("in", "from", "out of")
WITH = ("with", "w", "plus", "using", "led by", "directed by")
STACK = (
    *("stack", "whole stack", "entire stack", "units", "unit", "all units", "all"),
    *("everyone", "everybody", "everything", "guys", "boys"),
)
NUMBERS = {"one": 1, "two": 2, "both": 2, "three": 3, "four": 4}
# These change nothing, wherever they stand.
PADDING = ("now", "then", "again", "also", "together")
CHAT_PADDING = (
    *("ok", "okay", "so", "well", "right", "alright", "still", "here", "finally", "first", "next up"),
    *("i", "i'm", "im", "we", "we're", "is", "are", "it's", "its", "that's", "thats", "that is", "for", "at"),
    *("a", "an", "on the", "total", "so far", "net", "final", "here goes", "here we go", "in", "on to"),
)
CORRECTIONS = ("i mean", "make that", "sorry", "oops", "correction", "or rather", "actually")
_OTHERS = (
    "turn game player gt phase starting start of hex hexes and via through thru back by your",
    "x s m re",
)
ALL_PLAIN_WORDS = (*ARTICLES, *IN, *WITH, *STACK, *NUMBERS, *PADDING, *CHAT_PADDING, *CORRECTIONS, *_OTHERS)
