"""The names are as VASL's module has them; the counters are the Starter Kit's."""

import pytest

from verifier.rules.starter_kit.board_reading.counter_names import CounterReading, face_of

READING = CounterReading(movement_phase="movement")


@pytest.mark.parametrize(
    ("nation", "name", "counter"),
    [
        ("ge", "4-6-7 1sq", "4-6-7"),
        ("ge", "broken 2-4-7 1hs", "2-4-7"),
        ("am", "2-2-7 icr", "2-2-7"),
        ("ru", "2-2-7 1hs", "2-2-7"),
        ("ge", "6+1", "6+1"),
        ("al", "wnd broken 10-2", "10-2"),
        ("ge", "malf lmg", "lmg"),
        ("am", ".50-cal", "hmg-50"),
        ("am", "60* mtr m2", "mortar-60"),
        ("am", "mtr", "mortar-60"),
        ("ru", "malf 50* mtr", "mortar-50"),
        ("br", "51* mtr", "mortar-51"),
        ("it", "45* mtr", "mortar-45"),
        ("ge", "81* mtr grw 34 ca3", "mortar-81"),
        ("am", "107* mtr m2 ca3", "gun"),
        ("am", "malf 57l at m1 ca1", "gun"),
        ("am", "baz44", "bazooka"),
        ("ge", "psk", "panzerschreck"),
        ("am", "ft", "ft"),
        ("am", "m4 ft vca3 tca3 bu", "fully-tracked"),
        ("ge", "pzkw vg vca3 tca3 ce", "fully-tracked"),
        ("ge", "psw 222 vca1 tca1 ce", "armored-car"),
        ("am", "10-2 al", None),  # an armour leader
        ("am", "10-3", None),
        ("am", "hero", None),
        ("ru", "2-2-7 icr", None),  # the Russian counter of those values is a half-squad
        ("it", "1-2-6 vcr", None),
        ("al", "4-5-7 1sq", None),  # Greeks are not British
        ("al", "60* mtr", None),
        ("ge", "fanatic 4-6-7 1sq", None),
        ("ss", "4-6-8 esq", None),
        ("am", "lmg (kw)", None),
        ("am", "60* mtr m19", None),
        ("ge", "dm hmg", None),
        ("ge", "51* mtr", None),
        ("am", "jeep mmg vca3", None),
        ("am", "m4a1 mc vca3 ce", None),  # a half-track
        ("ge", "pzkw vg wreck vca3", None),
    ],
)
def test_each_counter_is_itself_or_is_lacking(nation, name, counter):
    assert (READING.drafted_unit(name, nation) or {}).get("counter") == counter


def test_faces():
    assert face_of("Wnd broken 8-1") == (True, True, False, "8-1")
    assert face_of("malf dm MMG") == (False, False, True, "mmg")
    assert face_of("-1 Red Acq").counter == ""


def test_a_dismantled_weapon_is_no_dm_marker():
    assert (READING.is_marker_name("dm"), READING.is_marker_name("dm mmg")) == (True, False)
