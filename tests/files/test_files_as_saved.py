"""Every kind of input, as people's programs and keyboards leave it, gives what the clean file gives."""

import email
import json
import os
import random
import re
import shutil
import subprocess
import sys
import unicodedata
from email.message import EmailMessage
from email.policy import SMTP, default

import pytest

import verifier
from tests.support.cases import GAMES
from tests.support.games import hedge_log, hedge_map, river_log, river_map, river_scenario
from tests.support.mail_players import command, start
from tests.support.paths import ROOT
from tests.support.typing_habits import HABITS, as_text_edit, each_key, with_foreign_names
from verifier.sealed.signing import fingerprint

GUARD, CORPS = "F1 Légion Бойцы", "R1 Légion Бойцы"
LOG = with_foreign_names(river_log())
FOUND = [(3, "river-odds")]
posix = pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are bytes")


def nfd(text):
    return unicodedata.normalize("NFD", text)


def text_of(value):
    return json.dumps(value, indent=1, ensure_ascii=False)


def found(path):
    return [(each.entry, each.code) for each in verifier.check(path).findings]


SAVES = {
    "Notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "Notepad's big-endian": lambda text: f"\ufeff{text}".replace("\n", "\r\n").encode("utf-16-be"),
    "PowerShell": lambda text: f"{text}\n".replace("\n", "\r\n").encode("utf-16"),
    "converted twice": lambda text: text.replace("\n", "\r\r\n").encode(),
    "a Mac": lambda text: nfd(text).replace("\n", "\r").encode(),
    "TextEdit": as_text_edit,
    "a web mail": lambda text: text.replace(" ", "\u00a0").encode(),
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_changes_no_rule_case(write, habit):
    chance = random.Random(habit)
    logs = (
        {"version": 1, "scenario": scenario, "entries": case["entries"]}
        for _, scenario, case in chance.sample(GAMES, 15)
    )
    for log in map(with_foreign_names, logs):
        clean = verifier.check(write(log))
        if clean.verdict != "unchecked":
            other = verifier.check(write(HABITS[habit](log, chance)))
            assert (other.verdict, other.position, other.digest) == (
                clean.verdict,
                clean.position,
                clean.digest,
            )
            assert [(f.entry, f.code) for f in other.findings] == [(f.entry, f.code) for f in clean.findings]


@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_in_three_files_of_a_folder_and_in_a_game_begun_from_them(write, run, tmp_path, habit):
    def spoilt(value, name):
        return write(HABITS[habit](value, random.Random(0)), f"my games/{name}")

    spoilt(LOG["scenario"]["map"], "the map.json")
    scenario = spoilt(LOG["scenario"] | {"map": "the map.json"}, "the scenario.json")
    assert found(spoilt(LOG | {"scenario": "the scenario.json"}, "game.json")) == FOUND
    assert len(json.loads(run("check", scenario.parent, "--format", "json").stdout)["files"]) == 3
    command("new", scenario, "-o", tmp_path / "new.json")
    command("play", tmp_path / "new.json", text=f"{GUARD} 0303")
    assert verifier.check(tmp_path / "new.json").position["units"][GUARD]["hex"] == "0303"


@pytest.mark.usefixtures("seeded_mail")
@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_in_a_log_that_is_audited_played_on_and_sealed(write, tmp_path, habit):
    whole = LOG | {"players": {"grande armée": "René"}, "expect": [{"entry": 3, "code": "river-odds"}]}
    log = write(HABITS[habit](whole, random.Random(0)), "cup/game.json")
    command("check", log, "--expect")  # status 0, since the finding is expected
    assert "ren" in command("audit", log.parent, status=1).lower()
    command("play", log, text="note: on")
    for side in LOG["scenario"]["sides"]:
        command("join", log, "--side", side, "--key", tmp_path / side)
    command("send", log, "--key", tmp_path / "grande armée", "-o", tmp_path / "turn.eml")
    report = verifier.check(log)
    assert (report.entries, report.seals["intact"], found(log)[0]) == (7, True, FOUND[0])


@pytest.mark.parametrize("save", SAVES)
def test_a_log_as_saved(write, save):
    clean, other = verifier.check(write(LOG, "clean.json")), verifier.check(write(SAVES[save](text_of(LOG))))
    (finding,) = other.findings
    assert (finding.code, finding.line, other.digest) == ("river-odds", clean.findings[0].line, clean.digest)


@pytest.mark.parametrize("habit", ["capitals in keys", "spaces in keys", "counted lists", "lists of one"])
def test_a_finding_is_at_its_line_however_the_way_there_is_written(write, habit):
    text = text_of(
        HABITS[habit](river_log({"type": "move", "units": "F1", "path": ["0909"]}), random.Random(0))
    )
    (finding,) = verifier.check(write(text)).findings
    assert "0909" in text.split("\n")[finding.line - 1]


def test_hex_numbers_without_quotes_keep_their_zeros(write):
    text = re.sub(r'"([0-9]{4})"', r"\1", text_of(river_log(title="at 0600, not\u00a00700")))
    assert found(write(text)) == FOUND
    command("play", write(text), text="note: on")
    assert (
        json.loads(write(text, "other").with_name("game.json").read_bytes())["title"]
        == "at 0600, not\u00a00700"
    )


def test_only_so_many_slips_are_mended(write, monkeypatch):
    monkeypatch.setattr("verifier.files.parsing._MOST_SLIPS", 2)
    text = text_of(river_log())
    assert found(write(text.replace(": ", ":\u00a0 \u00a0", 2))) == FOUND
    assert "U+00A0" in verifier.check(write(text.replace(": ", ":\u00a0", 3))).findings[0].message


def test_a_key_in_two_spellings_is_an_error(write):
    (finding,) = verifier.check(
        write(river_log({"type": "move", "units": "F1", "to": "0303", "To": "0202"}))
    ).findings
    assert finding.message == 'unknown key "To" in the entry; did you mean "to"?'


def test_ids_that_differ_only_in_case_stay_apart(write):
    units = [
        unit | {"id": name} for unit, name in zip(river_scenario()["units"], ("É", "é", "R"), strict=True)
    ]
    moves = ({"type": "move", "units": nfd(name), "to": to} for name, to in (("É", "0303"), ("é", "0102")))
    report = verifier.check(write(river_log(*moves, scenario=river_scenario(units=units))))
    assert [report.position["units"][name]["hex"] for name in "Éé"] == ["0303", "0102"]


@pytest.mark.parametrize("cut", [{"path": "0303 0403"}, {"claims": "@{cost=2}", "to": "0303"}], ids=str)
def test_what_powershell_cut_short_is_named(write, cut):
    (finding,) = verifier.check(write(river_log({"type": "move", "units": "F1", **cut}))).findings
    assert finding.code == "schema"
    assert "ConvertTo-Json -Depth" in finding.message


def test_a_hex_in_cyrillic_letters_gets_a_hint(write):
    (finding,) = verifier.check(write(hedge_log({"type": "move", "units": "A", "to": "\u04213"}))).findings
    assert 'did you mean "C3", in Latin letters?' in finding.message


SLIPS = {
    "comment": (lambda line: f'{line} // it\'s "ours"', "comment"),
    "block comment": (lambda line: f"/* ours */ {line}", "comment"),
    "curly quotes": (lambda line: re.sub('"(.*?)"', "\u201c\\1\u201d", line), "curly"),
    "guillemets": (lambda line: re.sub('"(.*?)"', "\u00ab\u00a0\\1\u00a0\u00bb", line), "curly"),
    "a curly last quote": (lambda line: "\u201d".join(line.rsplit('"', 1)), "curly"),
    "a curly second quote": (lambda line: line.replace('":', "\u201d:", 1), "curly"),
    "trailing comma": (lambda line: f"{line}," if line[-1] not in "{[," else line, "comma"),
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_in_any_line_of_a_named_scenario_is_named_at_that_line(write, slip):
    spoil, cause = SLIPS[slip]
    log, lines = write(river_log(scenario="scenario.json")), text_of(river_scenario()).split("\n")
    for at, line in enumerate(lines[:-1]):
        if spoil(line) != line:
            write("\n".join([*lines[:at], spoil(line), *lines[at + 1 :]]), "scenario.json")
            (finding,) = verifier.check(log).findings
            assert (finding.line, cause in finding.message) == (at + 1, True), (line, finding.message)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"{\\rtf1\\ansi{\\fonttbl{\\f0\\fnil Calibri;}}\\{\\}\\par}", "save it as plain text"),
        (as_text_edit(text_of(LOG))[:-40], "save it as plain text"),
        (as_text_edit(text_of(LOG)) + b"more", "save it as plain text"),
        (as_text_edit("")[:-1] + b"\\u9999999 }", "save it as plain text"),
        (b"\0\5\x16\7\0\2\0\0Mac OS X", "without ._"),
    ],
    ids=["WordPad", "cut short", "added to", "no character", "AppleDouble"],
)
def test_what_is_no_plain_text_is_named(write, content, cause):
    assert cause in verifier.check(write(content)).findings[0].message


def test_the_twins_that_a_mac_leaves_are_passed_over(write, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(river_map(), "map.json")
    write(b"\0\5\x16\7\0\2\0\0Mac OS X", "._map.json")
    assert run("check", ".").exit_code == 0
    assert run("check", "--changed", "._map.json", "map.json").exit_code == 0


@pytest.mark.parametrize(
    ("saved", "named"),
    [
        (nfd("Scénarios/Бой.json"), "Scénarios/Бой.json"),
        ("Scénarios/Бой.json", nfd("Scénarios/Бой.json")),
        ("My Games/Ford.JSON", " my games\\ford.json"),
        ("maps/north.json", "maps\north.json"),
    ],
    ids=ascii,
)
def test_a_path_leads_where_it_would_on_a_mac_or_windows(write, saved, named):
    write(river_scenario(), saved)
    assert found(write(river_log(scenario=named))) == FOUND


@posix
def test_a_path_that_fits_two_files_is_not_guessed(write):
    for name in ("Ford.json", "FORD.json"):
        write(river_scenario(), name)
    assert found(write(river_log(scenario="ford.json"))) == [(None, "unreadable")]


ORDERS = f"{GUARD} 0303\n{GUARD} to 0403\ngrande armée combat\n{GUARD} attacks {CORPS}\n"
TYPINGS = {
    **SAVES,
    "capitals": lambda text: text.upper().encode(),
    "Turkish capitals": lambda text: text.replace("i", "\u0130").upper().encode(),
    "stray spaces": lambda text: text.replace(" ", " \t ").replace("\n", " \n  ").encode(),
}


@pytest.mark.parametrize("save", TYPINGS)
def test_orders_as_saved(write, save):
    log = write(LOG | {"entries": []})
    command("play", log, write(TYPINGS[save](ORDERS), "my orders.txt"), "--force")
    entries = json.loads(log.read_bytes())["entries"]
    assert [each.get("path", each.get("target")) for each in entries] == [["0303"], ["0403"], None, "0503"]
    assert found(log) == [(4, "river-odds")]


def test_orders_in_windows_1252_and_in_json(write):
    units = [river_scenario()["units"][0] | {"id": "Légère"}]
    log = write(river_log(scenario=river_scenario(units=units)) | {"entries": []})
    typed = 'légère \u2013 0303\n{"Type": "move", "units": "Légère", "to": 0403}'
    orders = SLIPS["curly quotes"][0](typed)
    command("play", log, write(orders.encode("cp1252"), "orders"))
    assert verifier.check(log).position["units"]["Légère"]["hex"] == "0403"
    told = command("play", log, text='\n{"type": "note", "text": "x",}', status=2)
    assert re.search("orders:2: .*a comma comes before", told)


@pytest.fixture
def sent(tmp_path, seeded_mail):
    french, russian = start(tmp_path)
    french.play("F3 0802; note: Бородино")
    french.send()
    mail = email.message_from_bytes(french.mail.read_bytes(), policy=default)
    return french, russian, json.loads(next(mail.iter_attachments()).get_content())


def attached(text, **options):
    message = EmailMessage(SMTP)
    message["Subject"] = "my turn"
    message.set_content("Here it is.")
    message.add_attachment(text, filename="mailing.txt", **options)
    return message.as_bytes()


def test_a_mailing_as_saved_or_attached(sent, write):
    french, russian, mailing = sent
    text, empty = text_of(mailing), russian.log.read_bytes()
    arrivals = {
        **{name: save(text) for name, save in SAVES.items()},
        **{f"the mail, by {name}": SAVES[name](french.mail.read_text()) for name in list(SAVES)[:-1]},
        **{
            f"{charset} in {cte}": attached(text, charset=charset, cte=cte)
            for charset in ("utf-16", "utf-16-le", "utf-16-be", "koi8-r", "windows-1251")
            for cte in ("base64", "quoted-printable", "8bit")
        },
        "UTF-16 as it was": attached(SAVES["PowerShell"](text), maintype="text", subtype="plain"),
        "UTF-8 under another label": attached(text).replace(b'charset="utf-8"', b'charset="iso-8859-1"'),
        "capitals": text_of({key.title(): value for key, value in mailing.items()} | {"Version": "1"}),
    }
    for name, content in arrivals.items():
        russian.log.write_bytes(empty)
        told = russian.receive(write(content, "arrived"), status=None)
        assert russian.entries == french.entries, (name, told)


def test_a_slip_in_a_mailing_or_a_key_is_named_at_its_line(sent, write):
    french, russian, mailing = sent
    key = russian.key.read_text()
    for slip in ("comment", "curly quotes", "a curly second quote"):
        spoil, cause = SLIPS[slip]

        def spoilt(text, spoil=spoil):
            return "\n".join(spoil(line) if at == 3 else line for at, line in enumerate(text.split("\n")))

        assert re.search(
            f"line 4: .*{cause}", russian.receive(write(spoilt(text_of(mailing)), "in"), status=2)
        )
        russian.key.write_text(spoilt(key), "utf-8")
        assert re.search(f"line 4: .*{cause}", russian.receive(french.mail, status=2))
        russian.key.write_text(key)
    pasted = "Subject: mine\n\nHere:\n" + re.sub('"(.*?)"', "\u201c\\1\u201d", text_of(mailing))
    assert "line 2: curly" in russian.receive(write(pasted, "in"), status=2)


def test_a_key_as_saved(sent):
    french, _, _ = sent
    key, mail = json.loads(french.key.read_bytes()), french.mail.read_bytes()
    retyped = each_key(
        str.upper, key | {"version": "1", "private_key": f" {key['private_key'].upper()}\u00a0"}
    )
    for content in (*(save(text_of(key)) for save in SAVES.values()), text_of(retyped).encode()):
        french.key.write_bytes(content)
        french.send()
        assert french.mail.read_bytes() == mail


TABLES = {
    **SAVES,
    "a German Excel": lambda text: ("sep=;\n" + text.replace(",", ";")).encode("cp1252"),
    "Export-Csv": lambda text: ("#TYPE Selected.Row\n" + re.sub("([^,\n]+)", r'"\1"', text)).encode("utf-16"),
    "a title": lambda text: f"The cup,,\n,,\n{text.upper()}".encode(),
    "tabs": lambda text: text.replace(",", " \t ").encode(),
    "Markdown": lambda text: f"```csv\n{text}```\n".encode(),
}


@pytest.mark.parametrize("save", TABLES)
def test_pairs_and_rosters_as_saved(write, save):
    pairs = write(TABLES[save]("from,to\nC1,C4\n"), "my pairs.csv")
    assert command("los", write(hedge_map()), "--pairs", pairs).split()[1].startswith("C1,C4,3,")
    game = write((ROOT / "tests/frozen/sealed-1812/game.json").read_bytes(), "games/a.json")
    keys = [each["key"] for each in json.loads(game.read_bytes())["entries"] if each["type"] == "join"]
    rows = "".join(f"{fingerprint(key)},René {number}\n" for number, key in enumerate(keys))
    roster = write(TABLES[save](f"fingerprint,name\n{rows}"), "roster.csv")
    assert "rené 1" in command("audit", game.parent, "--roster", roster).lower()


@pytest.mark.parametrize("save", [*SAVES, "capitals", "stray spaces"])
def test_house_rules_as_saved(write, save):
    config = write(TYPINGS[save]('# été\n[severity]\nriver-odds = "warning"\n'), "house rules.toml")
    assert "warning[river-odds]" in command("check", write(LOG), "--config", config)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ignore = [\u201criver-gap\u201d]", "curly"),
        ('ignore = ["river-gap\u201d]', "curly"),
        ("// ours", "a comment starts with #"),
    ],
    ids=ascii,
)
def test_a_slip_in_house_rules_is_named_at_its_line(write, line, cause):
    told = command("check", write(LOG), "--config", write(f"\n{line}\n", "house.toml"), status=2)
    assert re.search(rf"house.toml:2:\d+: .*{cause}", told)


@posix
@pytest.mark.parametrize(
    "locale",
    [{"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}, {"PYTHONIOENCODING": "cp1252"}],
    ids=["C", "cp1252"],
)
def test_printed_orders_read_back_under_any_locale(write, locale):
    write(LOG["scenario"], "мои игры/Бой é.json")
    log = write(LOG | {"scenario": "Бой é.json"}, "мои игры/game.json")
    arguments = [sys.executable, "-m", "verifier", "show", log, "--orders"]
    printed = subprocess.run(arguments, env=os.environ | locale, cwd=ROOT, capture_output=True, check=True)
    again = write(LOG | {"entries": []})
    command("play", again, write(printed.stdout, "orders"), "--force")
    assert found(again) == FOUND


@posix
def test_names_that_the_locale_cannot_decode(write, tmp_path):
    name, log = "Жуков".encode().decode("ascii", "surrogateescape"), tmp_path / "new.json"
    command("new", write(river_scenario()), "-o", log, "--player", f"russian={name}")
    command("join", log, "--side", "russian", "--key", tmp_path / "my.key", "--name", name)
    written = json.loads(log.read_bytes())
    assert written["players"]["russian"] == written["entries"][0]["name"] == "Жуков"
    folder = shutil.copytree(ROOT / "samples/vassal", tmp_path / "vassal")
    (folder / "logs/red-1.vlog").rename(folder / "logs/caf\udce9.vlog")
    given = ["--module", folder / "ford.vmod", "--scenario", folder / "ford.scenario.json"]
    assert "caf\ufffd.vlog" in command("import", folder / "logs", *given, "-o", tmp_path / "imported.json")


@pytest.mark.parametrize("dash", "\u2013\u2014\u2212")
def test_an_autocorrected_dash_is_still_no_effect(write, dash):
    table = {"columns": [100], "rows": {face: [dash] for face in "123456"}}
    assert verifier.check(write(river_scenario(tables={"combat": table}))).verdict == "legal"
