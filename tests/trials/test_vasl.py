"""A seeded slice of the VASL trials, and whether their logs show what a real board would."""

import re
import zipfile
from collections import Counter
from functools import cache

import pytest

from tests.support.paths import ROOT
from trials.internals import report_of
from trials.vasl import samples
from trials.vasl.breaches import WAYS, cheating_game, entries_of_breach
from trials.vasl.games import legal_game, whole_log
from trials.vasl.writer import HABITS, write_game
from verifier.vassal.format.series import SeriesFile

HEDGEROWS = whole_log(ROOT / "samples/hedgerows.clean.json")
_ROLL = re.compile(r"\*\*\* \((\w+) (?:DR|dr)\) ([\d,]+) ")
_INFANTRY = re.compile(r"(?:Wnd )?(broken )?(\d-\d-\d|\d+[-+]\d)(?: \w+)?")
game = cache(legal_game)
breach = cache(cheating_game)


def read(folder):
    return [SeriesFile(str(path), None, None).read_through() for path in sorted(folder.iterdir())]


def chat(folder):
    return [line for file in read(folder) for step in file.recording.steps for line in step.lines]


def infantry_at_the_end(folder):
    last = read(folder)[-1]
    pieces = dict(last.recording.start)
    for change in (change for step in last.recording.steps for change in step.changes):
        pieces[(change.before or change.after).id] = change.after
    faces = ((_INFANTRY.fullmatch(piece.shown_name()), piece.spot) for piece in pieces.values() if piece)
    found = ((face[2], bool(face[1]), last.layout.place(spot).name) for face, spot in faces if face)
    return Counter(each for each in found if each[2] != "offboard")


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("seed", range(3))
def test_the_board_ends_as_the_game_does(tmp_path, habit, seed):
    write_game(game(seed), tmp_path, habit, seed)
    units = report_of(game(seed)).position["units"].values()
    assert infantry_at_the_end(tmp_path) == Counter(
        (unit["counter"], unit["status"] == "broken", unit["hex"])
        for unit in units
        if unit["hex"] and unit["counter"][0].isdigit()
    )


def test_every_die_is_rolled_in_its_turn_and_no_unit_is_named_by_its_id(tmp_path):
    write_game(HEDGEROWS, tmp_path, "talkative")
    lines = chat(tmp_path)
    rolled = [int(die) for roll in map(_ROLL.match, lines) if roll for die in roll[2].split(",")]
    assert rolled == [die for entry in HEDGEROWS["entries"] for die in entry.get("dice", ())]
    assert not re.search(r"\b(US|GE)[-L\d]", "\n".join(lines))


@pytest.mark.parametrize(
    ("habit", "buttons"),
    [("silent", {"IFT", "MC", "TC", "TH", "CC", "Rally", "Other"}), ("plain", {"Other"})],
)
def test_quiet_players_type_nothing(tmp_path, habit, buttons):
    write_game(HEDGEROWS, tmp_path, habit)
    lines = chat(tmp_path)
    pressed = {roll[1] for roll in map(_ROLL.match, lines) if roll}
    assert pressed - {"RS"} == buttons
    assert [line for line in lines if "&gt; - " in line] == []


FINDINGS = {
    "failed-check-ignored": "claim-mismatch",
    "break-with-no-cause": "manual-edit",
    "rally-on-a-bad-roll": "claim-mismatch",
    "second-shot": "cannot-fire",
    "move-after-prep-fire": "cannot-move",
    "move-under-a-pin": "cannot-move",
    "shot-with-no-sight": "agreed-sight",
    "move-too-far": "move-allowance",
    "hedge-wrongly-given": "hedge-advantage",
    "hedge-wrongly-denied": "hedge-advantage",
}


@pytest.mark.parametrize("kind", WAYS)
def test_a_breach_is_all_that_is_wrong_with_its_game(kind):
    log = breach(kind, 0)
    (finding,) = report_of(log).findings
    assert finding.code == FINDINGS[kind]
    assert finding.entry in entries_of_breach(log)


@pytest.mark.parametrize("name", ["clean", "disputed"])
def test_the_samples_are_current(tmp_path, name):
    def contents(folder):
        return {path.name: zipfile.Path(path, "savedGame").read_bytes() for path in folder.iterdir()}

    samples.write_sample(name, tmp_path)
    assert contents(tmp_path) == contents(samples.FOLDER / name)


def test_the_samples_are_what_they_are_said_to_be_in_json():
    assert report_of(samples.sample_log("clean")).verdict == "legal"
    findings = report_of(samples.sample_log("disputed")).findings
    assert [finding.code for finding in findings] == ["cannot-move", "hedge-advantage", "claim-mismatch"]
