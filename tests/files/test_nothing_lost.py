"""No command loses an order or a file, shows a key, or garbles a name."""

import ast
import io
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

import verifier
from tests.support.drawn_boards import Sketch
from tests.support.games import formation, river_log, river_scenario
from tests.support.mail_players import command, skirmish, start
from tests.support.paths import ROOT
from tests.support.vlogs import Game, module
from verifier.files.writing import CommandError, locked
from verifier.loading.game_file import load_file
from verifier.loading.saving import save_log
from verifier.mailing.keys import Key
from verifier.mailing.resending import objection_to_mail


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch, seeded_mail):
    (tmp_path / ".git").mkdir()  # where the search for a configuration ends
    monkeypatch.chdir(tmp_path)


def files_here():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refused(line, text=None):
    """What a command says, once it is seen to have changed nothing."""
    before = files_here()
    told = command(*line.split(), text=text, status=2)
    assert files_here() == before
    return told


def run(line, text=None, status=0):
    return command(*line.split(), text=text, status=status)


def value_of(path):
    return json.loads(Path(path).read_bytes())


def started(*args):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen([sys.executable, "-m", "verifier", *map(str, args)], env=environment, **pipes)


def link(name, target):
    try:
        Path(name).symlink_to(Path(target).absolute())
    except OSError:
        pytest.skip("needs the right to make links")


# One place writes

WRITING_METHODS = {"write_text", "write_bytes", "mkdir", "touch", "rename", "unlink", "extract", "extractall"}
WRITING_FUNCTIONS = (
    r"os\.(open|replace|rename\w*|remove|link|symlink|makedirs|truncate)|(shutil|tempfile)\..*"
)


def writes(call):
    name = ast.unparse(call.func)
    last = name.rpartition(".")[2]
    if "os.devnull" in ast.unparse(call):
        return False
    if last in ("open", "ZipFile", "FileIO"):
        given = [*call.args, *(each.value for each in call.keywords if each.arg == "mode")]
        if any(re.fullmatch("'[rbt]*[wxa+][bt+]*'", ast.unparse(each)) for each in given):
            return True
    return last in WRITING_METHODS or bool(re.fullmatch(WRITING_FUNCTIONS, name))


def test_files_are_written_in_one_place():
    writers = {
        path.relative_to(ROOT).as_posix()
        for path in (ROOT / "verifier").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and writes(node)
    }
    assert writers == {"verifier/files/writing.py", "verifier/files/locking.py"}


# Locks


def test_commands_at_once_keep_every_order(write, tmp_path):
    log = write(river_log() | {"entries": []}, "games/game.json")
    words = ["one", "two", "three", "four"]
    players = [started("play", log, write(f"note {word}", f"{word}.txt")) for word in words]
    assert [(each.communicate()[0], each.returncode)[1] for each in players] == [0] * 4
    assert sorted(entry["text"] for entry in value_of(log)["entries"]) == sorted(words)
    assert os.listdir("games") == ["game.json"]


def test_one_key_seals_one_of_two_copies_that_are_sent_at_once(tmp_path):
    french, _ = start(tmp_path)
    senders = []
    for name in "ab":
        shutil.copy(french.log, f"{name}.json")
        run(f"play {name}.json", f"note plan {name}")
    with Key.open(str(french.key)).locked():
        senders = [started("send", f"{name}.json", "--key", french.key, "-o", f"{name}.eml") for name in "ab"]
    statuses = [(each.communicate()[0], each.returncode)[1] for each in senders]
    assert sorted(statuses) == [0, 1]
    assert [value_of(f"{name}.json")["entries"][-1]["type"] == "seal" for name in "ab"] == [
        status == 0 for status in statuses
    ]


@pytest.mark.parametrize("held", ["french/game.json", "french/my.key.record"])
def test_a_command_that_waits_too_long_is_refused(tmp_path, monkeypatch, held):
    start(tmp_path)[0].play("F3 0701")
    holding = "import sys; from verifier.files.writing import locked\n"
    holding += f"with locked({held!r}): print(flush=True); sys.stdin.read()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    monkeypatch.setattr("verifier.files.locking.PATIENCE", 0.1)
    send = "send french/game.json --key french/my.key -o turn.eml"
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen([sys.executable, "-c", holding], env=environment, **pipes) as holder:
        holder.stdout.readline()
        assert "another verifier command is using" in command(*send.split(), status=2)
        assert not Path("turn.eml").exists()
        assert ".verifier-" not in run("check french") + run("audit french")
        run("play french/game.json --dry-run", "note only a thought")
        holder.kill()
    run(send)  # the lock of a command that was killed bars nobody
    assert not list(Path().rglob(".verifier-*"))


def test_a_log_that_changed_while_orders_were_typed_is_left(write):
    path = write(river_log() | {"entries": []})
    at_the_prompt = load_file(str(path))
    run("play game.json", "note first")
    with pytest.raises(CommandError, match="changed by something else"):
        save_log(at_the_prompt, river_log({"type": "note", "text": "second"}))
    assert [entry["text"] for entry in value_of(path)["entries"]] == ["first"]


def test_a_lock_makes_no_folder():
    with locked("absent/game.json"):
        assert not Path("absent").exists()


# Links, and files of others

VASSAL = "--module m.vmod --scenario vassal.json"
OUTPUTS = {
    "new": "new scenario.json -o out.json",
    "import": f"import a.vlog {VASSAL} -o out.json",
    "draft": "draft a.vlog --module m.vmod -o out.json",
    "map": "map bda -o out.json",
    "los": "los bda A1 C3 -o out.png",
    "show": "show french/game.json -o out.svg",
    "moves": "moves french/game.json F3 -o out.svg",
    "report": "report french/game.json -o out.html",
    "send": "send french/game.json --key french/my.key -o out.eml",
    "samples": "samples out",
    "audit": "audit french --html out",
}
OF_ANOTHER_GAME = {
    "import": f"import b.vlog {VASSAL} -o out.json",
    "los": "los bdb A1 C4 -o out.png",
    "show": "show other/french/game.json -o out.svg",
    "moves": "moves scenario.json F3 -o out.svg",
    "report": "report other/french/game.json -o out.html",
    "send": "send other/french/game.json --key other/french/my.key -o out.eml",
    "audit": "audit other/french --html out",
}


def vassal_game():
    return Game(("B1", "0203"), ("R1", "0604"))


@pytest.fixture
def players(tmp_path, write):
    """In a folder where each of those commands has something to write."""
    french, russian = start(tmp_path)
    french.play("F3 0701")
    start(tmp_path / "other")[0].play("F3 0802")
    vassal_game().say("hello").drag("B1", "0303").save("a.vlog")
    vassal_game().say("hello").drag("B1", "0204").save("b.vlog")
    module("m.vmod")
    units = [formation("B1", "0203", side="french"), formation("R1", "0604")]
    write(river_scenario(units=units), "vassal.json")
    for name in ("bda", "bdb"):
        write(Sketch().archive(), name)
    return french, russian


def output_of(name):
    return Path("out/index.html" if name == "audit" else OUTPUTS[name].split()[-1])


@pytest.mark.parametrize("name", OUTPUTS)
def test_no_output_goes_through_a_link(players, name):
    Path("empty").mkdir()
    out = OUTPUTS[name].split()[-1]
    for target in ("french/my.key", "nothing", "empty"):
        link(out, target)
        assert "is a link" in refused(OUTPUTS[name])
        assert Path(out).is_symlink()
        Path(out).unlink()
    assert os.listdir("empty") == []


@pytest.mark.parametrize("name", OUTPUTS)
def test_no_output_replaces_a_file_of_another_kind(players, name):
    out = output_of(name)
    out.parent.mkdir(exist_ok=True)
    os.link("french/my.key", out)
    assert "left as it is" in refused(OUTPUTS[name])
    out.unlink()
    out.write_text("<html><p>The club's own news</p></html>\n")
    assert "left as it is" in refused(OUTPUTS[name])


@pytest.mark.parametrize("name", OF_ANOTHER_GAME)
def test_an_output_replaces_only_that_of_the_same_game(players, name):
    french, russian = players
    run(OUTPUTS[name])
    assert "another game" in refused(OF_ANOTHER_GAME[name])
    earlier = output_of(name).read_bytes()
    french.post(russian)
    russian.post(french, "note your move")
    french.play("F2 0604")
    vassal_game().say("hello").drag("B1", "0303").drag("B1", "0403").save("a.vlog")
    run(OUTPUTS[name].replace("A1 C3", "A1 C2"))
    assert output_of(name).read_bytes() != earlier


@pytest.mark.parametrize("name", ["show", "report", "audit"])
def test_a_page_that_was_edited_is_kept_but_line_ends_are_no_edit(players, name):
    run(OUTPUTS[name])
    out = output_of(name)
    page = out.read_bytes()
    for edited in (page.replace(b"</title>", b", with my remarks</title>", 1), page + b"<!-- mine -->"):
        out.write_bytes(edited)
        assert "changed since" in refused(OUTPUTS[name])
    out.write_bytes(page.replace(b"\n", b"\r\n"))
    run(OUTPUTS[name])


def test_a_stamp_spoils_no_picture(players):
    run(OUTPUTS["los"])
    Image.open(io.BytesIO(Path("out.png").read_bytes())).verify()
    run(OUTPUTS["show"])
    assert ElementTree.parse("out.svg").getroot().tag.endswith("svg")


def test_a_log_with_no_id_is_known_by_its_place(write):
    write(river_log(), "one/game.json")
    write(river_log(players={"french": "Davout"}), "two/game.json")
    run("report one/game.json")
    assert "another game" in refused("report two/game.json -o one/game.html")
    Path("one").rename("moved")
    run("join moved/game.json --side french --key my.key")
    run("report moved/game.json")


def test_pages_and_pictures_of_the_last_release_are_known(write):
    for path in (ROOT / "tests/frozen/unstamped").iterdir():
        shutil.copy(path, ".")
    write(river_log(title="Another"), "other.json")
    for line in ("report other.json -o ford.html", "show other.json -o ford.svg"):
        assert "left as it is" in refused(line)
    write(river_log(), "other/game.json")
    assert "left as it is" in refused("audit other --html .")
    write(river_log(title="Ney & the ford"), "cup/ford.json")
    run("report cup/ford.json -o ford.html")
    run("show cup/ford.json -o ford.svg")
    run("audit cup --html .", status=1)  # for the attack across the river


def test_no_page_of_an_audit_goes_through_a_link(players):
    Path("out").mkdir()
    Path("elsewhere").mkdir()
    link("out/games", "elsewhere")
    assert "is a link" in refused(OUTPUTS["audit"])
    Path("out/games").unlink()
    run(OUTPUTS["audit"])
    (page,) = Path("out/games").iterdir()
    page.unlink()
    link(page, "french/my.key")
    key = Path("french/my.key").read_bytes()
    assert "is a link" in run(OUTPUTS["audit"])
    assert Path("french/my.key").read_bytes() == key


def test_no_log_or_record_is_changed_through_a_link(players):
    french, _ = players
    link("linked.json", french.log)
    assert "is a link" in refused("play linked.json", "note hello")
    assert "is a link" in refused("join linked.json --referee --key new.key")
    assert "is a link" in refused("send linked.json --key french/my.key -o out.eml")
    run("play linked.json --dry-run", "note hello")
    link("french/my.key.record", "scenario.json")
    assert "is a link" in refused(OUTPUTS["send"])
    Path("french/my.key.record").unlink()
    os.link("scenario.json", "french/my.key.record")
    assert "not the record of a key" in refused(OUTPUTS["send"])


def test_a_backup_by_hard_link_keeps_what_it_had(players):
    french, _ = players
    os.link(french.log, "backup.json")
    before = french.log.read_bytes()
    french.play("note later")
    assert (Path("backup.json").read_bytes(), french.entries[-1]["text"]) == (before, "later")


def test_a_folder_on_the_way_may_be_a_link(players):
    link("shared", "french")
    run("play shared/game.json", "note hello")
    run("report shared/game.json")
    run("report french/game.json")


def test_a_mail_that_has_not_been_received_is_kept(players):
    french, russian = players
    french.send()
    line = "send russian/game.json --key russian/my.key -o french/turn.eml"
    assert "has not received" in refused(line)
    russian.receive(french.mail)
    run(line)


def test_a_mail_of_the_last_release_is_known(tmp_path):
    shutil.copytree(ROOT / "tests/frozen", "old")
    log, mail = load_file("old/sealed.json"), Path("old/mailing.eml").read_bytes()
    assert objection_to_mail(log, "french")(mail) is None
    assert "another game" in objection_to_mail(load_file(str(start(tmp_path)[0].log)), "french")(mail)


ADDITIONS = {
    "a remark on an entry": lambda log: log["entries"][-1].update(note="he meant 0304"),
    "a title": lambda log: log.update(title="Round 2"),
    "the players": lambda log: log.update(players={"french": "Ney"}),
    "a note": lambda log: log["entries"].append({"type": "note", "text": "well played"}),
    "a copied note": lambda log: log["entries"].append(log["entries"][0] | {"text": "well played"}),
}


@pytest.mark.parametrize("is_stamped", [True, False])
@pytest.mark.parametrize("addition", ADDITIONS)
def test_an_import_that_was_added_to_is_kept(players, write, addition, is_stamped):
    run(OUTPUTS["import"])
    log = value_of("out.json")
    if not is_stamped:  # as the last release wrote it
        log = {"not_imported": [], **{key: log[key] for key in ("version", "scenario", "entries")}}
    write(log, "out.json")
    assert "another game" in refused(OF_ANOTHER_GAME["import"])
    run(OUTPUTS["import"])
    ADDITIONS[addition](log)
    write(log, "out.json")
    assert "added to" in refused(OUTPUTS["import"])


# Keys

READERS = (
    *("play game.json FILE", "play game.json FILE --force", "play FILE", "check FILE", "show FILE"),
    *("check FILE --format json", "check game.json --config FILE", "report FILE", "new FILE -o new.json"),
    *("receive french/game.json FILE", "audit french --roster FILE", "audit french --scenario FILE"),
    *("los game.json --pairs FILE", "map FILE", "draft FILE -o new.json", "explain FILE --entry 1"),
    *(f"import a.vlog {VASSAL} --mapping FILE -o new.json", "import a.vlog --events --module FILE"),
    *("join FILE --side french --key new.key", "send game.json --key FILE -o new.eml"),
)


def shows(told, secret):
    return any(secret[at : at + 8] in told.lower() for at in range(57))


def forms_of(key):
    text = key.read_text()
    secret = json.loads(text)["private_key"]
    return secret, {
        "whole": text.encode(),
        "UTF-16": text.encode("utf-16"),
        "one line": json.dumps(json.loads(text)).encode(),
        "cut short": text[:-12].encode(),
        "in capitals": text.upper().encode(),
        "digits alone": secret.encode(),
    }


def test_a_key_given_by_mistake_is_never_shown(players, write):
    write(river_log())
    secret, forms = forms_of(players[0].key)
    for form, content in forms.items():
        write(content, "mistake")
        for line in READERS:
            assert not shows(refused(line.replace("FILE", "mistake")), secret), (form, line)


def test_a_key_with_no_quotes_is_not_shown_as_a_number(write):
    secret = "31415926535897932384626433832795028841971693993751058209749445ab"
    write(river_log())
    write(f'{{"version": 1, "private_key": {secret}}}', "bad.key")
    for line in ("check bad.key", "receive game.json bad.key", "send game.json --key bad.key -o new.eml"):
        assert not shows(refused(line), secret)


def test_a_key_that_is_pasted_is_never_shown(players, write):
    french, _ = players
    secret, forms = forms_of(french.key)
    whole = forms["one line"].decode()
    for orders in (whole, f"note {whole}", f"F2 0604\n{secret}", f"note my key is {secret}", f"F2 {secret}"):
        assert not shows(refused("play french/game.json --force", orders), secret), orders
    assert not shows(refused("play other/french/game.json", f"F2 to {secret}"), secret)
    for argument in (secret, whole, f"--key={secret}"):
        for line in ("check", "explain", "join french/game.json --referee --key", "show french/game.json"):
            assert not shows(command(*line.split(), argument, status=2), secret)
    write(river_log({"type": "note", "text": whole}))
    for line in ("check game.json", "show game.json --orders", "report game.json"):
        told = refused(line)
        assert "private key" in told
        assert not shows(told, secret)
    french.add({"type": "note", "text": secret})
    assert "holds your private key" in refused(OUTPUTS["send"])


def test_a_hash_in_a_note_is_no_key(players):
    players[0].play(f"note the last seal was {'5e' * 32}")
    players[0].send()


# Files that are not Unicode

GUARD = "Дозор"


def saved_in(encoding, value):
    return json.dumps(value, ensure_ascii=False).encode(encoding)


def guarded(name=GUARD):
    return river_scenario(units=[formation(name, "0203", side="french"), formation("R1", "0604")])


def move(name):
    return {"type": "move", "units": name, "path": ["0303"]}


@pytest.mark.parametrize(("name", "encoding"), [(GUARD, "cp1251"), ("Ułani", "cp1250"), ("Λόχος", "cp1253")])
@pytest.mark.parametrize("garbled", ["game.json", "s.json"])
def test_a_name_that_does_not_match_is_blamed_on_the_encoding(write, name, encoding, garbled):
    for path, value in {
        "s.json": guarded(name),
        "game.json": river_log(move(name), scenario="s.json"),
    }.items():
        write(saved_in(encoding if path == garbled else "utf-8", value), path)
    report = verifier.check("game.json")
    (finding,) = report.findings
    assert (report.verdict, finding.code, finding.entry) == ("unchecked", "unreadable", 1)
    assert f"{garbled} is not saved as Unicode" in finding.message


def test_other_names_are_blamed_on_the_encoding_too(write):
    scenario = river_scenario(sides=["french", "русские"], units=[formation("F1", "0203")])
    write(scenario, "s.json")
    write(scenario, "сценарий.json")
    phase = {"type": "phase", "phase": "movement", "side": "русские"}
    for log in (
        river_log(phase, scenario="s.json"),
        river_log(move("F1"), scenario="s.json", players={"русские": "Platov"}),
        river_log(move("F1"), scenario="сценарий.json"),
    ):
        assert verifier.check(write(saved_in("utf-8", log))).verdict == "legal"
        write(saved_in("cp1251", log))
        assert "game.json is not saved as Unicode" in refused("check game.json")


def test_a_slip_is_still_the_players(write):
    write(guarded("Légère"), "s.json")
    for name, encoding, verdict in (
        ("Légère", "cp1252", "legal"),
        ("F9", "cp1252", "illegal"),
        ("Légèrè", "utf-8", "illegal"),
    ):
        log = river_log(move(name), scenario="s.json", title="Bérézina")
        assert verifier.check(write(saved_in(encoding, log))).verdict == verdict


def test_a_seal_is_not_called_broken_for_its_encoding(players):
    french, russian = players
    french.post(russian, f"note {GUARD}")
    french.log.write_bytes(saved_in("cp1251", french.value))
    assert "not saved as Unicode" in refused("check french/game.json")


def test_nor_is_a_copy_of_the_log_that_is_received(players, write):
    french, _ = players
    french.play(f"note {GUARD}")
    french.send()
    write(saved_in("cp1251", french.value), "copy.json")
    assert "copy.json is not saved as Unicode" in refused("receive russian/game.json copy.json")


def test_nothing_that_may_be_garbled_is_written(players, write):
    french, russian = players
    write(saved_in("cp1251", river_log(players={"french": "Пётр"})))
    write(saved_in("cp1251", skirmish(title=GUARD)), "s.json")
    write(river_log(scenario="s.json") | {"entries": []}, "apart.json")
    write(saved_in("cp1251", value_of("vassal.json") | {"title": GUARD}), "vassal.json")
    french.send()
    russian.log.write_bytes(saved_in("cp1251", russian.value | {"note": GUARD}))
    for line in (
        *("play game.json", "join game.json --side french --key new.key", "new s.json -o new.json"),
        *("join apart.json --side french --key new.key", "receive russian/game.json french/turn.eml"),
        OUTPUTS["import"],
    ):
        assert "not saved as Unicode" in refused(line, "note hello"), line
    run("play apart.json", "note this leaves the scenario alone")


def test_an_order_that_names_no_unit_is_blamed_on_its_encoding(write):
    write(river_log(scenario=guarded()) | {"entries": []})
    for order in (f"{GUARD} 0303", json.dumps(move(GUARD), ensure_ascii=False)):
        write(order.encode("cp1251"), "orders.txt")
        assert "orders.txt is not saved as Unicode" in refused("play game.json orders.txt --force")


# Orders on trust


def test_an_order_on_trust_is_appended_and_marked(write):
    write(river_log() | {"entries": []})
    assert "on trust" not in run("play game.json", "F1 0303")
    edit = {"type": "edit", "units": "R1", "set": {"hex": "0604"}, "reason": "agreed"}
    told = run("play game.json", f"{json.dumps(edit)}\nnote so be it")
    assert (told.count("        on trust: "), "taken on trust: entry 2\n" in told) == (1, True)
    assert "on trust" not in run("play game.json", "note and on")
    assert verifier.check("game.json").verdict == "incomplete"
    for line in ("report game.json", "show game.json", "explain game.json --entry 2"):
        run(line)
    assert "incomplete" in Path("game.html").read_text("utf-8")
