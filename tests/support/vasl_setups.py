"""VASL positions with nations, stacks and a phase wheel, to draft from."""

from tests.support.vlogs import MAP, Game, joined, nested, vasl_pixels

BESIDE, ELSEWHERE = (100, 100), (100, 300)  # in the margin


class VaslSetup(Game):
    """A piece is written "ge 4-6-7 1sq", with its nation's folder; or "- DM" if it has none."""

    def __init__(self, *pieces, board="p", rules="", stacked=True, info=""):
        """Pieces in one place are a stack, the first at the bottom."""
        self.stacked, self.info = stacked, info
        super().__init__(*pieces, vasl=f"bd\t0\t0\t{board}\tVER\t6\t{rules}", place=vasl_pixels)

    def kind(self, piece):
        nation, name = piece["name"].split(" ", 1)
        basic, _, shown = name.partition("=")
        return nested(
            "hide;72,130",
            "obs;77,130;back.png;Mask;B;?",
            joined(";", "label", *[""] * 11, "$pieceName$ ($label$)"),
            joined(";", "emb2", *[""] * 15, ",", shown, "", "Step"),
            "mark;Side",
            joined(";", "piece", "", "", f"{nation}/x", basic),
        )

    def begin(self, side=None):
        super().begin(side)
        piles = {}
        for piece in self.pieces.values() if self.stacked else ():
            piles.setdefault(piece["at"], []).append(piece["id"])
        self.start[-1:-1] = [
            joined("/", "+", f"9{ids[0]}", "stack", joined(";", MAP, *at, *ids)) for at, ids in piles.items()
        ]
        if self.info:
            self.start.insert(-1, f"INFO\t{self.info}")
        return self

    def wheel(self, *settings):
        for setting in settings:
            self.step(f"CHAT* New: {setting} *")
        return self


def wheel_piece(first, shown):
    return f"- Phase Track {first} 1st={shown}", ELSEWHERE
