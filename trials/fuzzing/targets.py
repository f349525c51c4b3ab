"""For each kind of input, how a spoilt one is made and which commands are given it."""

import json
import re
from functools import cache
from pathlib import Path

from tests.support.typing_habits import HABITS, as_text_edit
from trials.fuzzing import samples
from trials.fuzzing.mutation import json_value, mutated, words
from trials.fuzzing.samples import encoded, files_in
from trials.fuzzing.trial import Case
from verifier.mailing.keys import Key
from verifier.sealed.signing import entries_hash, fingerprint

_REPORTS = [f"--format {form}" for form in ("text", "text", "json", "json", "sarif", "github", "junit")]
_MAIL = "Subject: my turn\n\nHi Ann,\n\n{}\n\nCheers, Bo\n\nOn 1 May, at 10:00, Ann wrote:\n> F1 0304\n"


def _spoilt(chance, files, name, *commands):
    return Case({**files, name: mutated(chance, files[name])}, chance.choice(commands).split())


def _with_a_habit(chance, log):
    return log if chance.randrange(3) else chance.choice(list(HABITS.values()))(log, chance)


@cache
def _order_words():
    """The phrases and examples of the manual."""
    return re.findall("`([^`\n]+)`", (samples.ROOT / "docs/orders.md").read_text("utf-8"))


def orders(chance):
    lines = []
    while not lines:
        index = chance.randrange(len(samples.logs()))
        lines = samples.orders_of(index)
    log, played = samples.logs()[index], chance.randrange(len(lines))
    ids = [unit["id"] for unit in log["scenario"]["units"]]
    typed, rate = [], chance.choice((0.1, 0.2, 0.6))
    for line in lines[played:] + chance.choices(lines, k=chance.choice((0, 0, 10))):
        if chance.random() < rate / 2:  # an example, with this game's units
            line = re.sub(
                r"\b([FR][123]|[ABDFGLMT])\b", lambda _: chance.choice(ids), chance.choice(_order_words())
            )
        typed.append(words(chance, line, _order_words()) if chance.random() < rate else line)
    text = chance.choice(("{}", "{}", _MAIL)).format(chance.choice(("\n", "\n", "; ")).join(typed))
    data = text.encode(chance.choice(("utf-8", "utf-8", "utf-16")))
    if chance.randrange(20) == 0:
        data = words(chance, as_text_edit(text).decode()).encode()
    log = log | {"entries": log["entries"][:played]}
    files = {"game.json": encoded(_with_a_habit(chance, log)), "orders": data}
    return Case(files, ["play", "game.json", "orders", *chance.choice(([], ["--force"], ["--force"]))])


def mailings(chance):
    ours, theirs, arrivals = chance.choice(samples.sealed_games())
    before, sent = (json.loads(each["game.json"])["entries"] for each in (ours, theirs))

    def forged(status):
        now = json.loads(Path("game.json").read_bytes())["entries"]
        return None if now == before or now[: len(sent)] == sent else "receive appends what was not sent"

    case = _spoilt(chance, ours | {"in": chance.choice(arrivals)}, "in", "receive game.json in --key my.key")
    return case._replace(also=forged)


def sealed(chance):
    """An opponent's program signs whatever it is given, so that the damage gets past the seal."""
    ours, theirs, _ = chance.choice(samples.sealed_games())
    log = json.loads(theirs["game.json"])
    *entries, seal = log["entries"]
    alike = [each for each in samples.logs() if each["scenario"]["rules"] == log["scenario"]["rules"]]
    first, others = seal["first"], chance.choice(alike)["entries"]
    written = json_value(chance, entries[first - 1 :] + chance.choices(others, k=chance.choice((0, 1, 3))))
    seal |= {"hash": entries_hash(written), "last": first - 1 + len(written)}
    seal = seal if chance.randrange(4) else json_value(chance, seal)
    key = Key("my.key", bytes.fromhex(json.loads(theirs["my.key"])["private_key"]))
    mailing = {
        "version": 1,
        "game": log["game"],
        "first": first,
        "mailing": [*written, key.signed(log["game"], seal)],
    }
    command = "receive game.json in --key my.key" + chance.choice(("", " --accept"))
    return Case(ours | {"in": encoded(mailing)}, command.split())


def keys(chance):
    ours, theirs, _ = chance.choice(samples.sealed_games())
    files, name = (
        chance.choice((ours, theirs)) | {"in": theirs["turn.eml"]},
        chance.choice(("my.key", "my.key.record")),
    )
    return _spoilt(
        chance, files, name, "receive game.json in --key my.key", "send game.json --key my.key -o out.eml"
    )


def _vassal_commands(chance, log, module):
    return [
        f"check logs {module} --scenario ford.scenario.json {chance.choice(_REPORTS)}",
        f"check logs {module} --scenario ford.scenario.json --reveal",
        f"import logs {module} --scenario ford.scenario.json -o game.json",
        f"import --events logs {module}",
        f"audit logs {chance.choice((module, ''))} --format {chance.choice(('text', 'json'))}",
        f"draft {log} {module} -o new.json",
    ]


def vassal_logs(chance):
    files, module = chance.choice(
        ((files_in("samples/vassal"), "--module ford.vmod"), (samples.vasl_game(), ""))
    )
    name = chance.choice([name for name in files if name.endswith(".vlog")])
    return _spoilt(chance, files, name, *_vassal_commands(chance, name, module))


def modules(chance):
    files = files_in("samples/vassal") | {"ford.vmod": chance.choice(samples.modules())}
    return _spoilt(chance, files, "ford.vmod", *_vassal_commands(chance, "setup.vsav", "--module ford.vmod"))


def mappings(chance):
    mapping = {"version": 1, "pieces": {"B1@0303": "B1", "B2": "B3", "B3": "B2", "R3": None, "1004": "R1"}}
    mapping["words"] = {"Blue": "blue", "Combat": "combat"}
    if chance.randrange(2):
        mapping["hexes"] = {name: name for name in ("0303", "0306", "0307", "0403", "0504", "0604", "0807")}
    commands = _vassal_commands(chance, "", "--module ford.vmod --mapping mapping.json")[:3]
    return _spoilt(
        chance, files_in("samples/vassal") | {"mapping.json": encoded(mapping)}, "mapping.json", *commands
    )


def boards(chance):
    crop = {"columns": ["A", "G"], "rows": [1, 5]}
    layout = {
        "version": 1,
        "boards": [{"id": "a", "crop": crop}, {"id": "a", "name": "b", "row": 2, "reversed": True}],
    }
    files = {"bda": samples.board(), "layout.json": encoded(layout)}
    ends = " ".join(f"{chance.choice('ABCDEFG')}{chance.randint(1, 5)}" for _ in "12")
    if chance.randrange(5) == 0:
        return _spoilt(
            chance, files, "layout.json", "check layout.json --format json", "los layout.json aA1 bB2"
        )
    commands = (f"los bda {ends}", f"los bda {ends} --format json", f"los bda {ends} -o line.png", "map bda")
    return _spoilt(chance, files, "bda", *commands, "check layout.json --format json")


def _hex_names(chance):
    """A map, and names on it."""
    return chance.choice(
        (
            (
                {"numbering": "asl", "columns": 33, "rows": 10, "board": "p"},
                ("C3", "pB0", "GG10", "aa1", "C3-C4"),
            ),
            ({"numbering": "ccrr", "columns": 12, "rows": 10}, ("0101", "1210", "0304", "0304-0305")),
        )
    )


def hex_names(chance):
    grid, names = _hex_names(chance)
    one, other, *more = (
        words(chance, name) if chance.randrange(2) else name for name in chance.choices(names, k=30)
    )
    ground = {"version": 1, "grid": grid}
    if chance.randrange(2):
        return Case({"map.json": encoded(ground)}, ["los", "map.json", "--", one, other])
    ground |= {"omit": [one], "terrain": {"woods": more}, "hexsides": {"hedge": more}, "buildings": [[other]]}
    return Case({"map.json": encoded(ground)}, ["check", "map.json", *chance.choice(_REPORTS).split()])


def pairs(chance):
    table = 'Sight lines\nfrom,to,note\nC3,pB0,"a, b"\n\nA1,E5,\n'.replace(",", chance.choice(",;\t"))
    ground = {"version": 1, "grid": {"numbering": "asl", "columns": 9, "rows": 8, "board": "p"}}
    files = {"map.json": encoded(ground), "pairs.csv": table.encode()}
    return _spoilt(chance, files, "pairs.csv", "los map.json --pairs pairs.csv")


def documents(chance):
    log = chance.choice(samples.logs())
    if chance.randrange(8) == 0:
        log = json.loads(files_in("tests/frozen/sealed-1812")["game.json"])
    unit, number = log["scenario"]["units"][0]["id"].replace(" ", ""), chance.randint(1, len(log["entries"]))
    commands = (
        *(f"check game.json {report}" for report in _REPORTS),
        *(f"show game.json {flags}" for flags in ("", "--orders", "--format json", "-o out.svg")),
        *(f"explain game.json --entry {number}", f"moves game.json {unit}", "report game.json -o out.html"),
        *("audit . --jobs 1 --format json", "audit . --jobs 1 --format csv", "audit . --jobs 1"),
    )
    match chance.randrange(4):
        case 0:
            return _spoilt(chance, {"game.json": encoded(log)}, "game.json", *commands)
        case 1:
            return _spoilt(chance, {"game.json": encoded(log["scenario"])}, "game.json", *commands[:11])
    log = log | {"entries": json_value(chance, log["entries"])}
    return Case({"game.json": encoded(_with_a_habit(chance, log))}, chance.choice(commands).split())


def rosters(chance):
    log = files_in("tests/frozen/sealed-1812")["game.json"]
    joins = [entry for entry in json.loads(log)["entries"] if entry["type"] == "join"]
    rows = "".join(f'"{each.get("name", "Bo")}",{fingerprint(each["key"])},player\n' for each in joins)
    table = (chance.choice(("name,fingerprint,role\n", "")) + rows).replace(",", chance.choice(",;\t"))
    commands = (
        f"audit games --jobs 1 --roster roster.csv --format {form}" for form in ("text", "json", "csv")
    )
    return _spoilt(chance, {"games/a.json": log, "roster.csv": table.encode()}, "roster.csv", *commands)


def house_rules(chance):
    own = b'select = ["river-gap", "stacking"]  # ours\n' + files_in("docs/ci")["house.toml"]
    shared = b"[tool.other]\nx = 1\n[tool.verifier]\n" + own.replace(
        b"[severity]", b"[tool.verifier.severity]"
    )
    name, text = chance.choice((("verifier.toml", own), ("pyproject.toml", shared)))
    files = {name: text, "map.json": files_in("docs/flawed")["ford.map.json"]}
    return _spoilt(chance, files, name, "check map.json", "check map.json --format sarif")


TARGETS = {
    target.__name__.replace("_", "-"): target
    for target in (
        *(orders, mailings, sealed, keys, vassal_logs, modules, mappings),
        *(boards, hex_names, pairs, documents, rosters, house_rules),
    )
}
