"""Writes small VASSAL modules and logs, and shares no code with the reader."""

import io
import zipfile
from pathlib import Path
from xml.sax.saxutils import quoteattr

from PIL import Image

MAP = "Main Map"
PASSWORDS = {"Blue": "hunter-of-blue", "Red": "r3d/secret"}
PLAYERS = {"Blue": "North", "Red": "South"}
PHASES = ("Blue Movement", "Blue Combat", "Red Movement", "Red Combat")


def joined(delimiter, *fields):
    texts = map(str, fields)
    quoted = (f"'{t}'" if t[:1] == "\\" or (len(t) > 1 and t[0] == t[-1] == "'") else t for t in texts)
    return delimiter.join(text.replace(delimiter, "\\" + delimiter) for text in quoted)


def nested(*traits):
    return traits[0] if len(traits) == 1 else joined("\t", traits[0], nested(*traits[1:]))


def pixels(name):
    """The centre of a hex of the module below."""
    column, row = int(name[:2]) - 1, int(name[2:]) - 1
    return 50 + 40 + 60 * column, 50 + 35 + 70 * row + 35 * (column % 2)


def vasl_pixels(name):
    column = ord(name[0]) - ord("A")
    return round(400 + 56.25 * column), round(400 + 64.5 * (int(name[1:]) - 0.5 * (1 - column % 2)))


def zipped(path, members):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 1)
    return path


def obfuscated(text, key=0x5A):
    return b"!VCSK%02x" % key + text.encode().translate(bytes(b ^ key for b in range(256))).hex().encode()


def tag(kind, *children, **attributes):
    written = "".join(f" {key}={quoteattr(str(value))}" for key, value in attributes.items())
    return f"<VASSAL.build.module.{kind}{written}>{''.join(children)}</VASSAL.build.module.{kind}>"


def hex_grid(sideways="false", x0=40, y0=35, kind="HexGridNumbering", **numbering):
    return tag(
        "HexGrid",
        tag(kind, **{"stagger": "false", **numbering}),
        dx=60,
        dy=70,
        x0=x0,
        y0=y0,
        sideways=sideways,
    )


def module(path, grid=None, *, size=(740, 735), phases=PHASES, extra="", boards=("Field",), **about):
    picture = io.BytesIO()
    Image.new("1", size, 1).save(picture, "PNG")
    fields = (tag("Board", grid or hex_grid(), name=name, image="field.png") for name in boards)
    levels = tag("CounterTurnLevel", tag("ListTurnLevel", list=",".join(phases)), start=1, incr=1)
    build = tag(
        "GameModule",
        tag("Map", tag("BoardPicker", *fields), mapName=MAP, edgeWidth=50, edgeHeight=50),
        tag("DiceButton", name="1d6", nDice=1, nSides=6),
        tag("TurnTracker", levels),
        extra,
        **{"name": "Ford", "version": "1.0", **about},
    )
    return zipped(path, {"buildFile.xml": build, "images/field.png": picture.getvalue()})


class Game:
    """Plays as VASSAL does: each action changes the pieces, and adds a step to the log."""

    def __init__(self, *pieces, boards="Field\t0\t0", vasl=None, place=pixels):
        """Each piece is a name and a hex. A name that begins with R is red."""
        self.pieces, self.stacks, self.ids = {}, {}, 1000
        self.boards, self.vasl, self.place = boards, vasl, place
        self.side, self.phase, self.turn, self.files = "Blue", 0, 1, 0
        for name, where in pieces:
            self.create(name, where)
        self.begin()

    def fresh_id(self):
        self.ids += 1
        return str(self.ids)

    def spot(self, where):
        return where if isinstance(where, tuple) else self.place(where)

    def create(self, key, where):
        """What follows # in a key tells like pieces apart."""
        piece = {"id": self.fresh_id(), "name": key.partition("#")[0], "at": self.spot(where), "map": MAP}
        side = "" if self.vasl or key.startswith("marker") else "Red" if key[0] == "R" else "Blue"
        self.pieces[key] = piece | {"side": side, "label": "", "level": 1, "mask": "null", "hide": "null"}

    def kind(self, piece):
        names = ",broken +" if self.vasl else ",+ reduced"
        image = "ru/x" if piece["name"].startswith("4-4-7") else "ge/x"
        return nested(
            "hide;72,130",
            "obs;77,130;back.png;Mask;B;?",
            joined(";", "label", *[""] * 11, "$pieceName$ ($label$)"),
            joined(";", "emb2", *[""] * 15, ",", names, "", "Step"),
            "mark;Side",
            joined(";", "piece", "", "", image, piece["name"]),
        )

    def state(self, piece):
        inner = joined(";", piece["map"], *piece["at"], 1)
        return nested(
            piece["hide"], piece["mask"] + ";", piece["label"], piece["level"], piece["side"], inner
        )

    def added(self, piece):
        return joined("/", "+", piece["id"], self.kind(piece), self.state(piece))

    def tracker(self):
        return "TURNTurnTracker0\t0|" + joined(";", self.turn, 0, "false", -1, f"{self.phase};0;0;true")

    def begin(self, side=None):
        """Start a new log from the present position."""
        self.side, self.steps, self.history = side or self.side, [], []
        roster = [joined("\t", "PLAYER", PASSWORDS[each], PLAYERS[each], each) for each in PLAYERS]
        parts = [self.vasl] if self.vasl else [*roster, f"{MAP}BoardPicker\t{self.boards}", self.tracker()]
        pieces = joined("\x1b", "", *map(self.added, self.pieces.values()))
        self.start = ["begin_save", "", pieces, *parts, "end_save"]
        return self

    def step(self, *commands, inverse=()):
        self.steps.append(joined("\x1b", *(f"LOG\t{command}" for command in commands)))
        self.history.append((commands, inverse))
        return self

    def _moved(self, piece, old):
        new = (piece["map"], *piece["at"], "null")
        return joined("/", "M", piece["id"], *new, old["map"], *old["at"], "null", PASSWORDS[self.side])

    def drag(self, keys, *places, map=MAP):
        """One step for each place. Several pieces are given as a list."""
        for where in places:
            commands, inverse = [], []
            for key in [keys] if isinstance(keys, str) else keys:
                old = self.pieces[key]
                new = self.pieces[key] = old | {"at": self.spot(where), "map": map}
                commands.append(self._moved(new, old))
                inverse.append((key, old, self._moved(old, new)))
            self.step(*commands, f"CHAT* a piece moves to {where} *", inverse=inverse)
        return self

    def change(self, key, **traits):
        old = self.pieces[key]
        new = self.pieces[key] = old | traits
        return self.step(joined("/", "D", new["id"], self.state(new), self.state(old)))

    def put(self, key, where):
        self.create(key, where)
        return self.step(self.added(self.pieces[key]))

    def delete(self, key):
        return self.step(f"-/{self.pieces.pop(key)['id']}")

    def say(self, text):
        return self.step(f"CHAT&lt;{PLAYERS[self.side]}&gt; - {text}")

    def roll(self, *dice, button=None):
        shown, name = ",".join(map(str, dice)), PLAYERS[self.side]
        if self.vasl:
            return self.step(
                f"CHAT*** ({button or 'IFT DR'}) {shown} ***   <{name}>      [1 / 1   avg   4.00]"
            )
        return self.step(f"CHAT*** {button or f'{len(dice)}d6'} = {shown} *** &lt;{name}&gt;")

    def next_phase(self, count=1, length=4):
        for _ in range(count):
            self.turn, self.phase = divmod(self.turn * length + self.phase + 1, length)
            self.step(self.tracker())
        return self

    def undo(self, back=1, prefix="UNDO", marked=True):
        """Reverse the step that is so many from the end."""
        commands, inverse = self.history[-back]
        self.pieces |= {key: old for key, old, _ in inverse}
        lines = [f"CHAT* {prefix}: {each[4:]}" for each in commands if each.startswith("CHAT")]
        body = [*lines, *(command for *_, command in inverse)]
        return self.step(*(["UNDO\ttrue", *body, "UNDO\tfalse"] if marked else body))

    def text(self):
        return joined("\x1b", *self.start, *self.steps)

    def save(self, path, *, encode=obfuscated, version="1.0", engine="3.7.0", clock=None):
        self.files += 1
        name = "VASL" if self.vasl else "Ford"
        dated = f"<VassalVersion>{engine}</VassalVersion><dateSaved>{clock or self.files}</dateSaved>"
        members = {
            "savedGame": encode(self.text()),
            "savedata": f"<data>{dated}</data>",
            "moduledata": f"<data><name>{name}</name><version>{version}</version></data>",
        }
        return zipped(path, members)
