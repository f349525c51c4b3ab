from pathlib import Path

import pytest

import verifier
from tests.support.games import river_log


def test_the_public_names():
    assert dir(verifier) == ["Finding", "InputError", "Log", "Report", "check", "load", "replay"]
    assert Path(verifier.__file__).with_name("py.typed").exists()


def test_a_log_can_be_replayed_to_any_entry_and_again(write):
    path = write(river_log())
    log = verifier.load(path)
    assert [verifier.replay(log, entry=n).verdict for n in range(4)] == [*["legal"] * 3, "illegal"]
    assert verifier.replay(log) == verifier.check(path)
    with pytest.raises(ValueError, match="no entry 4"):
        verifier.replay(log, entry=4)


def test_load_raises_what_check_reports(write):
    path = write("{\n,}")
    with pytest.raises(verifier.InputError, match=r"game\.json:2:1: ") as caught:
        verifier.load(path)
    assert caught.value.report == verifier.check(path)


def test_the_digest_names_the_position_not_the_file(write):
    def digest(**route):
        return verifier.check(write(river_log({"type": "move", "units": "F1", **route}))).digest

    assert digest(path=["0303", "0403"]) == digest(to="0403") != digest(to="0303")
