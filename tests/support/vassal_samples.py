"""Makes the VASSAL files in samples/vassal: python -m tests.support.vassal_samples"""

from tests.support.paths import ROOT
from tests.support.vlogs import Game, module


def write_samples(folder):
    module(folder / "ford.vmod")
    game = Game(
        ("B1", "0303"), ("B2", "0306"), ("B3", "0307"), ("R1", "0604"), ("R2", "0807"), ("R3", "1005")
    )
    game.save(folder / "setup.vsav")
    game.say("Here we go.").drag("B1", "0403", "0504", "0505").drag("B2", "0405").drag("B3", "0707")
    game.next_phase().say("B3 attacks R2").roll(1).undo().roll(4).next_phase()
    game.save(folder / "logs/blue-1.vlog")
    game.begin("Red").drag("R3", "0905", "0805").say("Your turn.").next_phase(2)
    game.save(folder / "logs/red-1.vlog")
    game.drag("B2", "0506").begin("Blue").drag("B2", "0606")
    game.save(folder / "logs/blue-2.vlog")


if __name__ == "__main__":
    write_samples(ROOT / "samples/vassal")
