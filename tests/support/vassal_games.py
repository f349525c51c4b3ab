"""Two small games to play in VASSAL, and a way to check their logs."""

import json

from tests.support.vlogs import PASSWORDS, Game, module, vasl_pixels

START = {"B1": "0303", "B2": "0306", "R1": "0604", "R2": "0807"}
TABLE = {
    "columns": [50],
    "rows": dict(zip("123456", (["Ar"], ["-"], ["-"], ["Dr"], ["De"], ["Ex"]), strict=True)),
}


def unit(name, **more):
    side = "russian" if name[0] == "R" else "french"
    return {"id": name, "side": side, "type": "infantry", "strength": 4, "movement": 4, **more}


def scenario(*more, **changes):
    hexmap = {"version": 1, "grid": {"numbering": "ccrr", "columns": 12, "rows": 10}}
    units = [*(unit(name, hex=place) for name, place in START.items()), *more]
    base = {"version": 1, "rules": "1812", "sides": ["french", "russian"], "map": hexmap, "units": units}
    return base | {"tables": {"combat": TABLE}} | changes


def start(*more):
    return Game(*START.items(), *more)


def at_grips(game):
    return game.drag("B1", "0403", "0504")


def firefight():
    pieces = ("4-6-7 1sq", "C3"), ("9-1", "C3"), ("LMG", "C3"), ("4-4-7 1sq", "K4")
    return Game(*pieces, vasl="bd\t0\t0\tp\tVER\t6\t", place=vasl_pixels)


FIREFIGHT = {
    "version": 1,
    "rules": "aslsk",
    "sides": ["german", "russian"],
    "map": {"version": 1, "grid": {"numbering": "asl", "columns": 33, "rows": 10, "board": "p"}},
    "units": [
        {"id": "G", "side": "german", "counter": "4-6-7", "hex": "C3"},
        {"id": "Lt", "side": "german", "counter": "9-1", "hex": "C3"},
        {"id": "MG", "side": "german", "counter": "lmg", "carried_by": "G"},
        {"id": "R", "side": "russian", "counter": "4-4-7", "hex": "K4"},
    ],
}


def trusted(report):
    items = report["on_trust"]
    return sorted(
        (each["origin"]["step"], each["why"], each["entry"] or 0, each["side"] or "") for each in items
    )


def checker(run, write, tmp_path):
    """Checks the logs directly and by way of an import, which must agree."""

    def ask(game, setting=None, *options, mapping=None):
        game.save(tmp_path / "logs/last.vlog")
        given = [tmp_path / "logs", "--scenario", write(setting or scenario(), "s.json"), *options]
        given += [] if game.vasl else ["--module", module(tmp_path / "m.vmod")]
        given += ["--mapping", write({"version": 1, **mapping}, "m.json")] if mapping else []
        made = run("import", *given, "-o", tmp_path / "out.json")
        assert made.exit_code == 0, made.output
        direct, stored = (
            json.loads(run("check", *each, "--format", "json").stdout)["files"][0]
            for each in (given, [tmp_path / "out.json"])
        )
        found, again = (
            [(each["code"], each["origin"]["step"]) for each in report["findings"] if each.get("origin")]
            for report in (direct, stored)
        )
        assert (found, direct["not_checked"]) == (again, stored["not_checked"])
        assert (direct["verdict"], direct["coverage"]) == (stored["verdict"], stored["coverage"])
        assert trusted(direct) == trusted(stored)
        assert direct["coverage"]["judged"] + len(direct["on_trust"]) == direct["coverage"]["total"]
        text = (tmp_path / "out.json").read_text("utf-8")
        assert not any(password in text + made.output for password in PASSWORDS.values())
        entries = [{k: v for k, v in each.items() if k != "origin"} for each in json.loads(text)["entries"]]
        notes = [entry["text"] for entry in entries if entry["type"] == "note"]
        entries = [entry for entry in entries if entry["type"] != "note"]
        return {
            "verdict": direct["verdict"],
            "coverage": (direct["coverage"]["judged"], direct["coverage"]["total"]),
            "on_trust": direct["on_trust"],
            "trusted": "\n".join(f"{step}: {why}" for step, why, *_ in trusted(direct)),
            "notes": notes,
            "direct": [each["code"] for each in direct["findings"]],
            "stored": [each["code"] for each in stored["findings"]],
            "found": found,
            "entries": entries,
            "types": " ".join(entry["type"] for entry in entries),
            "left": "\n".join(direct["not_checked"]),
            "hexes": {name: each["hex"] for name, each in direct["position"]["units"].items()},
            "text": text,
        }

    return ask
