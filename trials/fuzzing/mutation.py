"""Spoils a good file a little. A container is opened and packed again, so that the damage lies deep."""

import base64
import copy
import gzip
import io
import json
import lzma
import re
import struct
import zipfile
import zlib
from xml.etree import ElementTree

NUMBERS = (
    *"0 1 2 6 7 -1 -2 -999 00 007 99 100 255 256 1000 65536 300000 999999 9999999 -9999999".split(),  # noqa: SIM905
    *(str(2**31), str(2**53 - 1), str(2**64), "9" * 400, "9" * 5000),
    *("0.5", "-0.0", "1.0001", "1e-320", "1e308", "NaN", "Infinity", "1_0", "\u00b2", "\u0663", "\uff11"),
)
MARKS = (*"\"'\\/;:,.=#*+-_|<>&$@%?!()[]{}~ \t\n\r", "//", "->", "=?", "$$", "&lt;", "&#27;", "&#xD800;")
LETTERS = (
    *"\0\a\b\v\x1b\x1c\x7f\x85\x9b\xa0\xad\xdf\u0130\u0131\u0301\u200b\u2028\u202e\ufb01\ufeff\uffff\U0001f3b2",
    *("\x1b]0;x\a", "\u0416\u0443\u043a", "x" * 300, "a " * 200, "null", "true", "none", ""),
)
VALUES = (None, True, False, 0, 1, -1, 2, 7, 100, 0.5, 10**6, 2**53 - 1, "", " ", [], {}, [[]], [None], [{}])
_TERRAIN = (0, 24, 25, 40, 50, 60, 63, 65, 73)  # VASL's codes for what the Starter Kit has
_PIECES = re.compile(r"\w+|\W")
_AS_BYTES = ("utf-8", "surrogateescape")


def mutated(chance, data):
    """One time in twelve a layer is damaged itself, and not what it holds."""
    if chance.randrange(12) == 0:
        return _bytes(chance, data)
    for start, mutate in _LAYERS.items():
        if data.startswith(start):
            return mutate(chance, data)
    if not data.isascii() and b"\0" in data:
        return _bytes(chance, data)
    return words(chance, data.decode(*_AS_BYTES)).encode(*_AS_BYTES)


def _times(chance):
    return range(chance.choice((1, 1, 1, 2, 2, 3, 6)))


def _bytes(chance, data):
    """Headers and a zip's directory lie at the ends, so those are hit most."""
    data = bytearray(data)
    for _ in _times(chance):
        anywhere = chance.randrange(len(data) + 1)
        at = chance.choice((anywhere, anywhere % 64, len(data) - anywhere % 200))
        size = chance.choice((1, 1, 1, 2, 4, 40))
        span, others = slice(max(at, 0), max(at, 0) + size), chance.randbytes(size)
        data[span] = chance.choice((others, others, b"", b"\0" * size, b"\xff" * size, data[span] * 2))
    return bytes(data[: chance.randrange(len(data) + 1)] if chance.randrange(12) == 0 else data)


def words(chance, text, others=()):
    """`others` are more words that make sense in such a text."""
    pieces = _PIECES.findall(text) or [""]
    for _ in _times(chance):
        at, start = chance.randrange(len(pieces)), chance.randrange(len(pieces))
        numbers = [index for index, piece in enumerate(pieces) if piece.isdigit()]
        word = chance.choice(
            chance.choice((NUMBERS, MARKS, LETTERS, pieces, others or pieces, others or MARKS))
        )
        match chance.randrange(8):
            case 0 | 1 if numbers:
                known = pieces[chance.choice(numbers)]
                pieces[chance.choice(numbers)] = chance.choice((chance.choice(NUMBERS), known))
            case 2:
                pieces[at : at + chance.choice((1, 1, 2, 5, 30))] = [""]
            case 3:
                pieces[at:at] = pieces[start : start + chance.choice((2, 5, 30))] * chance.choice(
                    (1, 1, 2, 50)
                )
            case 4:
                pieces.insert(at, chance.choice((word, f" {word} ")))
            case 5:
                pieces[at] = pieces[at].swapcase() if chance.randrange(2) else pieces[at] + word
            case _:
                pieces[at] = word
    return "".join(pieces)


def _places(value):
    """Each container in a JSON value, with each of its keys or indexes."""
    if not isinstance(value, dict | list):
        return
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        yield from _places(value[key])


def json_value(chance, value):
    """Most changes borrow what stands under the same key elsewhere, and so get past the schema."""
    value, keeps_shape = json.loads(json.dumps(value)), chance.randrange(2)
    for _ in _times(chance):
        if not (places := list(_places(value))):
            break
        holder, key = chance.choice(places)
        old = holder[key]
        alike = [each[at] for each, at in places if at == key and type(each[at]) is type(old)]
        donor, name = chance.choice(places)
        match chance.randrange(4 * keeps_shape, 10):
            case 0:
                del holder[key]
                continue
            case 1 if isinstance(holder, list):
                holder.insert(chance.randrange(len(holder)), None)
                key, new = holder.index(None), old
            case 1 | 2 if isinstance(holder, dict):
                key = name if isinstance(name, str) and chance.randrange(2) else words(chance, key)
                new = donor[name] if key == name else holder.pop(key, old)
            case 3:
                new = chance.choice((*VALUES, [old], str(old), donor[name]))
            case 4 | 5 if isinstance(old, str) and not (keeps_shape and key == "type"):
                new = words(chance, old)
            case 4 | 5 | 6 if type(old) is int:
                new = chance.choice((old + 1, old - 1, 0, -old, 2 * old, 99, 1000, 300_000, 10**6))
            case _:
                new = old if keeps_shape and key == "type" else chance.choice(alike)
        holder[key] = json.loads(json.dumps(new))
    return value


def _json(chance, data):
    if chance.randrange(10) == 0:
        return words(chance, data.decode()).encode()
    return json.dumps(json_value(chance, json.loads(data)), indent=1).encode()


def _xml(chance, data):
    if chance.randrange(8) == 0:
        return words(chance, data.decode()).encode()
    root = ElementTree.fromstring(data)
    for _ in _times(chance):
        elements = list(root.iter())
        element, other = chance.choice(elements), chance.choice(elements)
        holder, key = chance.choice(
            [(each, key) for each in elements for key in each.attrib] or [(root, "a")]
        )
        match chance.randrange(10):
            case 0:
                holder.attrib.pop(key, None)
            case 1 if len(element):
                element.remove(chance.choice(element))
            case 2:
                element.append(copy.deepcopy(other))
            case 3:
                element.set(key, holder.get(key, ""))
                element.text = words(chance, element.text or "")
            case 4 | 5 | 6:
                holder.set(key, chance.choice((*NUMBERS, "true", "false", "A", "V", "")))
            case _:
                holder.set(key, words(chance, holder.get(key, "")))
    return ElementTree.tostring(root)


def zipped(members):
    """The same bytes at any time of day."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
    return data.getvalue()


def _zip(chance, data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = chance.choice([*members, *[next(iter(members))] * 4])  # the first matters most
    content = members.pop(name)
    if chance.randrange(40) == 0:
        return zipped(members | {words(chance, name): content})
    return zipped(members | {name: mutated(chance, content)})


def _commands(chance, text):
    """VASSAL's: whole commands are dropped, repeated and moved, and the words of one are changed."""
    commands = text.split("\x1b")
    for _ in _times(chance):
        at = chance.randrange(1, len(commands))
        match chance.randrange(7):
            case 0:
                commands[at] = ""
            case 1:
                commands.insert(at, chance.choice(commands))
            case _:
                commands[at] = words(chance, commands[at], commands[at - 1].split("/"))
    return "\x1b".join(commands)


def _obfuscated(chance, data):
    def masked(plain, key):
        return bytes([key]) + plain.translate(bytes(byte ^ key for byte in range(256)))

    packed = bytes.fromhex(data[5:].decode())
    plain = _commands(chance, masked(packed[1:], packed[0])[1:].decode()).encode()
    match chance.randrange(8):
        case 0:
            packed = b"!VCSZ" + masked(zlib.compress(plain), 7).hex().encode()
        case 1:
            packed = b"!VOXZ" + masked(lzma.compress(plain, preset=0), 7)
        case 2:
            packed = b"!VOBS" + masked(plain, 7)
        case _:
            return b"!VCSK" + masked(plain, chance.randrange(256)).hex().encode()
    return packed if chance.randrange(3) else _bytes(chance, packed)


def _gzip(chance, data):
    return gzip.compress(mutated(chance, gzip.decompress(data)), 1, mtime=0)


def _pixels(chance, data):
    """A board's Java stream: its four sizes, or runs of levels and terrain codes between block headers."""
    data = bytearray(data)
    if chance.randrange(4) == 0:
        at = 9 + 4 * chance.randrange(4)
        (old,) = struct.unpack_from(">i", data, at)
        struct.pack_into(">i", data, at, chance.choice((old + 1, old - 1, 0, 1, 2, -old, 2**31 - 1)))
        return bytes(data)
    for _ in _times(chance):
        level, code = (
            chance.choice((0, 0, 1, 1, 1, 2, 255)),
            chance.choice((*_TERRAIN, chance.randrange(256))),
        )
        pixel = bytes([level, code])
        blocks, size = (len(data) - 4) // 1029, chance.choice((1, 30, 512))
        first = chance.randrange(1, blocks)
        for block in range(first, min(blocks, first + chance.choice((1, 10, 60, 400)))):
            data[9 + 1029 * block : 9 + 1029 * block + 2 * size] = pixel * size
    return bytes(data)


def _mail(chance, data):
    """Its headers and boundaries, or what one of its parts holds in base64."""
    found = list(re.finditer(rb"(?<=\n\r\n)(?:[A-Za-z0-9+/=]{4,}\r\n){3,}", data))
    if not found or chance.randrange(3) == 0:
        lines = data.decode().split("\r\n")
        at = chance.choice([at for at, line in enumerate(lines) if re.match(r"--|[\w-]+:| \w+\*?=", line)])
        lines[at] = words(chance, lines[at], _MAIL_WORDS)
        return "\r\n".join(lines).encode()
    part = chance.choice(found)
    inner = base64.encodebytes(mutated(chance, base64.b64decode(part[0]))).replace(b"\n", b"\r\n")
    return data[: part.start()] + inner + data[part.end() :]


_MAIL_WORDS = (
    *(
        "message/rfc822",
        "multipart/digest",
        "message/delivery-status",
        "uuencode",
        "8bit",
        "quoted-printable",
    ),
    *(
        "; charset=utf-16",
        "; charset*=x''%ff",
        "; charset=idna",
        "; charset=hex",
        "; boundary*0*=",
        "=?x?b?=?=",
    ),
)
_LAYERS = {
    b"PK\3\4": _zip,
    b"\x1f\x8b": _gzip,
    b"\xac\xed": _pixels,
    b"!VCSK": _obfuscated,
    b"Subject:": _mail,
    b"{": _json,
    b"<": _xml,
}
