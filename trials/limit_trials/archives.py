"""VASL boards, and VASSAL's logs and modules."""

import gzip
import lzma
import struct
import zipfile
import zlib
from pathlib import Path

from tests.support.drawn_boards import METADATA, WOODS, Sketch, layout
from tests.support.games import formation, river_scenario
from tests.support.vlogs import MAP, Game, module, obfuscated, zipped
from trials.limit_trials import DIE, LATE, MIB, Trial, limit, save

MEMBER, GAME, COMMANDS, XML = 12 * MIB, 32 * MIB, 1_000_000, 32 * MIB
BOMB = 1_024 * MIB  # more than there is room for
_READ = ["import --events a.vlog --module m.vmod", "audit . --module m.vmod"]


def _sketch(columns, rows):
    size = round(56.25 * (columns - 1)), round(64.5 * rows)
    kind = type("Large", (Sketch,), {"columns": columns, "rows": rows, "size": size})
    return kind().blob(WOODS, "C3")


def _board(columns=9, rows=6, **members):
    zipped("bda", _sketch(columns, rows).members() | members)
    return ["check bda", "los bda A1 I6"]


def _layout(boards, columns, rows):
    """Each board is a file of its own, and they lie in one column."""
    members = _sketch(columns, rows).members()
    for number in range(boards):
        zipped(f"bd{number}", members)
    save("map.json", layout(*({"id": str(number), "row": number + 1} for number in range(boards))))
    return ["check map.json", f"los map.json 0A1 {boards - 1}I5"]


def _pixels(size):
    """Unpacked, with the marks of its blocks."""
    content = Sketch().content().ljust(size - 9, b"\0")
    return gzip.compress(b"\xac\xed\x00\x05" + struct.pack(">Bi", 0x7A, len(content)) + content, 1)


def _bomb(path, name, size, others, *, lying=False):
    with zipfile.ZipFile(zipped(path, others), "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open(name, "w") as stream:
            for _ in range(size // MIB):
                stream.write(bytes(MIB))
        if lying:
            archive.getinfo(name).file_size = 1_000


def _board_bomb(size, **how):
    _bomb("bda", "LOSData", size, {"BoardMetadata.xml": METADATA.format("")}, **how)
    return ["check bda"]


def _packed_zeros(stream, size):
    return b"".join(stream.compress(bytes(MIB)) for _ in range(size // MIB)) + stream.flush()


def _log_bomb(size, **how):
    _bomb("a.vlog", "savedGame", size, {}, **how)
    return ["import --events a.vlog"]


def _members(size):
    """A member takes 46 bytes of the list, and its name."""
    members = Sketch().members()
    room = size - sum(46 + len(name) for name in members)
    names = [f"{number:06}" for number in range(room // 52)]
    names[-1] += "a" * (room % 52)
    zipped("bda", members | dict.fromkeys(names, b""))
    return ["check bda"]


def _saved(data):
    module("m.vmod")
    zipped("a.vlog", {"savedGame": data})
    return _READ


def _log(steps, pieces=(), encode=obfuscated):
    game = Game(("B1", "0203"))
    game.start[-1:-1], game.steps = pieces, list(steps)
    return _saved(encode(game.text()))


def _filled(size, step):
    """Steps, and a last one to bring the commands to exactly so many bytes."""
    room = size - len(Game(("B1", "0203")).text()) - 100
    count = room // (len(step(0).encode()) + 1)
    steps = [step(number) for number in range(count)]
    return [*steps, "CHAT".ljust(99 + room - count * (len(step(0).encode()) + 1), "a")]


def _commands(size, *commands):
    """Ten to a step."""
    count = size - Game(("B1", "0203")).text().count("\x1b")
    flat = (list(commands) * count)[:count]
    return _log("\\\x1b".join(flat[at : at + 10]) for at in range(0, count, 10))


def _kinds(traits, fields):
    """Those of the game's own piece count too."""
    own = Game(("B1", "0203"))
    kind = own.kind(own.pieces["B1"])
    traits, fields = traits - kind.count("\t") - 1, fields - kind.count(";")
    pieces = [_piece(number, 100, "mark" + ";ab" * 8) for number in range(traits // 100 - 1)]
    traits, fields = traits - 100 * len(pieces), fields - (99 * 8 + 4) * len(pieces)
    last = _piece(999_999, traits, "mark").replace("mark", "mark" + ";ab" * (fields - 4), 1)
    return _log([f"CHAT{DIE}"], [*pieces, last])


def _piece(number, traits=1, trait="mark;a"):
    kind = "\t".join([trait] * (traits - 1) + [f"piece;;;;P{number:06}"])
    return f"+/p{number:06}/{kind}/" + "\t" * (traits - 1) + f"{MAP};90;85;1"


def _tall_stack(size):
    """Each move of it changes 1,000 pieces."""
    stack = f"+/s/stack/{MAP};90;85;" + ";".join(f"p{number:06}" for number in range(1_000))
    ends = f"{MAP}/90/85/null", f"{MAP}/150/120/null"
    moves = (f"M/s/{ends[1 - at % 2]}/{ends[at % 2]}/a" for at in range(size // 1_000))
    return _log(moves, [*map(_piece, range(1_000)), stack])


def _module(extra):
    Game(("B1", "0203")).drag("B1", "0303").save("a.vlog")
    module("m.vmod", extra=extra)
    return _READ[:1]


def _plain_build():
    with zipfile.ZipFile(module(Path("m.vmod"))) as archive:
        return archive.read("buildFile.xml")


def _long_xml(size):
    return _module(DIE + "a" * (size - len(_plain_build()) - 4))


def _busy_xml(size, nested=False):
    room = size - sum(map(_plain_build().count, b"<="))
    tags = "<a>" * (room // 2) + "</a>" * (room // 2) if nested else None
    return _module(
        (tags or "".join(f'<a{at} b{at}="{DIE}"/>' for at in range(room // 2))) + "<a/>" * (room % 2)
    )


def _boards(size):
    module("m.vmod")
    boards = "\t".join(f"Field\t{at % 20}\t{at // 20}" for at in range(size))
    Game(("B1", "0203"), boards=boards).drag("B1", "0303").save("a.vlog")
    return _READ[:1]


def _imported(size):
    """The unit goes to and fro in one phase."""
    _log((_TO_AND_FRO * size)[:size])
    save("s.json", river_scenario(units=[formation("B1", "0203", side="french")]))
    return ["check a.vlog --module m.vmod --scenario s.json"]


_DAMAGED = {"past_shows": "damaged"}
_TO_AND_FRO = f"M/1001/{MAP}/90/85/null/{MAP}/150/260/null/a", f"M/1001/{MAP}/150/260/null/{MAP}/90/85/null/a"
TRIALS = [
    limit("board, columns", 51, lambda size: _board(size, 22)),
    limit("board, rows", 22, lambda size: _board(9, size)),
    limit(
        "board, member", MEMBER, lambda size: _board(**{"BoardMetadata.xml": METADATA.format("").ljust(size)})
    ),
    limit("board, pixels unpacked", MEMBER, lambda size: _board(LOSData=_pixels(size))),
    limit("board, layout of standard boards", 24, lambda size: _layout(size, 33, 10)),
    Trial("board, layout of 30,000,000 pixels", lambda size: _layout(size, 51, 22), 7, 24, **LATE),
    limit("board, list of members", 8 * MIB, _members),
    Trial("board, zip bomb", _board_bomb, None, BOMB),
    Trial("board, zip bomb that lies", lambda size: _board_bomb(size, lying=True), None, BOMB, **_DAMAGED),
    Trial(
        "board, gzip bomb",
        lambda size: _board(LOSData=_packed_zeros(zlib.compressobj(1, wbits=31), size)),
        None,
        BOMB,
    ),
    limit(
        "vassal, size", GAME, lambda size: _log(_filled(size, lambda _: f"CHAT<a> - {DIE}".ljust(399, "a")))
    ),
    limit("vassal, traits over all kinds", 500_000, lambda size: _kinds(size, 4_000_000)),
    limit("vassal, fields over all kinds", 4_000_000, lambda size: _kinds(500_000, size)),
    limit("vassal, steps", 100_000, lambda size: _log((_TO_AND_FRO * size)[:size])),
    limit("vassal, commands, of chat", COMMANDS, lambda size: _commands(size, "CHAT<a> - b")),
    limit("vassal, commands, of dice", COMMANDS, lambda size: _commands(size, "CHAT*** 1d6 = 3 *** <a>")),
    limit("vassal, one command", 1_000_000, lambda size: _log([f"CHAT{DIE}".ljust(size, "a")])),
    limit("vassal, pieces", 100_000, lambda size: _log([], map(_piece, range(size - 1))), **LATE),
    limit("vassal, traits", 1_000, lambda size: _log([], [_piece(0, size)])),
    Trial("vassal, changes to pieces", _tall_stack, 900_000, 1_000_000, **LATE),
    Trial("vassal, steps, imported", _imported, 100_000),
    limit("vassal, boards", 200, _boards),
    limit("vassal, module's XML", XML, _long_xml),
    limit("vassal, module's tags", 1_000_000, _busy_xml),
    limit("vassal, module's nested tags", 1_000_000, lambda size: _busy_xml(size, nested=True)),
    Trial("vassal, zip bomb", _log_bomb, None, BOMB),
    Trial("vassal, zip bomb that lies", lambda size: _log_bomb(size, lying=True), None, BOMB, **_DAMAGED),
    Trial(
        "vassal, zlib bomb",
        lambda size: _saved(b"!VCSZ00" + _packed_zeros(zlib.compressobj(1), size).hex().encode()),
        None,
        BOMB,
    ),
    Trial(
        "vassal, xz bomb",
        lambda size: _saved(b"!VOXZ\0" + _packed_zeros(lzma.LZMACompressor(preset=0), size)),
        None,
        BOMB,
    ),
]
