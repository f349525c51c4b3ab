"""The text of a file that TextEdit saved as it does by default: as rich text."""

import re

from striprtf.striprtf import rtf_to_text

from verifier.files.codes import unreadable

_MOST_CHARACTERS = 1_000_000
_FONTS = r"\{\\fonttbl[^{}]*+\}"


def plain_text(rich: str) -> str:
    # The library can take hours over a crafted font table or link, so it is shown neither.
    rich = re.sub(_FONTS, "", rich, count=1)
    is_simple = "\\cocoartf" in rich[:100] and not re.search(r"(?i)\\(fonttbl|field|pict)", rich)
    refusal = unreadable(
        "it is rich text (RTF); save it as plain text (in TextEdit: Format, Make Plain Text)"
    )
    if not is_simple or len(rich) > _MOST_CHARACTERS or not _is_one_group(rich):
        raise refusal
    try:
        text: str = rtf_to_text(rich)  # type: ignore[no-untyped-call]
        return text.encode("utf-16", "surrogatepass").decode("utf-16")  # RTF writes an emoji in two halves
    except (ValueError, TypeError, OverflowError) as error:
        raise refusal from error


def _is_one_group(rich: str) -> bool:
    """Else it is cut short, or has text after its end, which would be lost in silence."""
    depth = 0
    for token in re.finditer(r"(?s)\\.|[{}]", rich):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth == 0:
            return not rich[token.end() :].strip()
    return False
