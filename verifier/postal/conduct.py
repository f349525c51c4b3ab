"""Watches the replay for what a player may not do in his own mailing."""

from collections.abc import Iterator
from typing import Any

from verifier.engine.entries import Raw
from verifier.engine.game import COMPLETED, Game
from verifier.engine.movement import MoveRuling
from verifier.engine.phases import EndRuling, PhaseRuling
from verifier.engine.position import ids
from verifier.engine.ruleset import RuleSet
from verifier.engine.ruling import Ruling
from verifier.engine.sequence import Moment
from verifier.findings import Fault
from verifier.postal.advances import Advances
from verifier.postal.codes import DICE_UNPROVED, EARLY_REQUEST, NOT_YOURS, ON_BEHALF
from verifier.postal.history import History
from verifier.postal.kinds import is_concession, is_play
from verifier.postal.ledger import Mailing
from verifier.postal.requests import Requests
from verifier.prose import quote


class Conduct:
    def __init__(self, rules: RuleSet, game: Game[Any], history: History) -> None:
        self._rules, self._game, self._history = rules, game, history
        self._ledger = history.ledger
        self.requests = Requests(game, history.ledger, rules.revision)
        self.seal_faults: dict[int, list[Fault]] = {}
        self.unmarked: list[int] = []  # routine choices for the opponent that lack their mark
        self._seals_seen = 0
        self._advances = Advances(rules, game)
        self._floor: dict[str, Moment] = {}  # the latest phase in which each player has had his say
        self._chances: dict[int, str] = {}  # by mailing: the first thing that the opponent could still do
        self._unused: dict[str, str | None] = {}  # the same by signer, until the opponent has sealed
        self._last_step: tuple[int, str] | None = None  # he can fire at it as things stand

    def catch_up(self, entry: int) -> None:
        """Take in the seals that come before this entry."""
        mailings = self._ledger.mailings
        while self._seals_seen < len(mailings) and mailings[self._seals_seen].entry < entry:
            mailing = mailings[self._seals_seen]
            self._seals_seen += 1
            self._floor[mailing.signer] = self._game.now
            if mailing.entry not in self._history.rewound:
                self.seal_faults[mailing.entry] = [*self._early(mailing), *self.requests.sealed(mailing)]

    def _early(self, mailing: Mailing) -> Iterator[Fault]:
        opponent = self._ledger.opponent(mailing.signer)
        chance = self._chances.get(mailing.number)
        if opponent:  # a referee's mailing in between gives him no turn
            self._unused.pop(opponent, None)
            chance = self._unused[mailing.signer] = self._unused.get(mailing.signer) or chance
        if mailing.requests and chance:
            yield EARLY_REQUEST.fault(
                f"mailing {mailing.number} asks for dice, but {opponent} has had no chance to {chance}"
            )

    def watch(self, entry: Raw, ruling: Ruling) -> list[Fault]:
        """Called for each entry once it is judged, before it is played."""
        number = self._game.entry
        if not is_play(entry):
            return []
        faults = [*self.requests.played(number, entry, ruling), *self._unproved(entry)]
        mailing = self._ledger.mailing_with(number) if number > self._ledger.inherited else None
        opponent = self._ledger.opponent(mailing.signer) if mailing else None
        if number <= self._ledger.inherited and ruling.actors:
            self._floor[ruling.actors[0].side] = self._game.now
        if mailing and opponent:
            self._note_chances(mailing.number, opponent, ruling)
            faults += self._authorship(entry, ruling, mailing, opponent)
        elif "on_behalf" in entry and not mailing:
            faults.append(ON_BEHALF.fault("this choice is made for the opponent; it stands unless protested"))
        self._advances.note(entry, ruling)
        return faults

    def _unproved(self, entry: Raw) -> Iterator[Fault]:
        if self._game.scenario.document.get("proved_dice") and "proof" not in entry:
            if "dice" in entry:
                typed = ", ".join(map(str, entry["dice"]))
                yield DICE_UNPROVED.fault(
                    f"the scenario requires proved dice, but {typed} is typed in", ("dice",)
                )
            elif "result" in entry.get("claims", ()) or entry["type"] == "select":
                yield DICE_UNPROVED.fault("the scenario requires proved dice, but this result has none")

    def _note_chances(self, mailing: int, opponent: str, ruling: Ruling) -> None:
        game = self._game
        if self._last_step:
            self._chances.setdefault(*self._last_step)
            self._last_step = None
        if isinstance(ruling, MoveRuling) and mailing not in self._chances:
            steps = ruling.trip.steps
            for index, step in enumerate(steps, 1):
                if step.hex is not None and game.could_fire_at(opponent, step.hex):
                    chance = f"fire at {ids(ruling.actors)} in {game.names[step.hex]} (entry {game.entry})"
                    if all(later.hex == step.hex for later in steps[index:]):
                        self._last_step = mailing, chance
                    else:
                        self._chances[mailing] = chance
                    break

    def _authorship(self, entry: Raw, ruling: Ruling, mailing: Mailing, opponent: str) -> Iterator[Fault]:
        game, signer, kind = self._game, mailing.signer, entry["type"]
        if isinstance(ruling, PhaseRuling):
            taken = [
                each
                for each in ruling.passed
                if game.awaits(opponent, each, has_acted=self._floor.get(opponent) == each)
            ]
            if taken:
                deed = f"ends {taken[0]} for {opponent}"
                self._chances.setdefault(mailing.number, f"act in {taken[0]}, which entry {game.entry} ends")
            elif ruling.passed and (advance := self._advances.unseen(opponent, mailing.first)):
                # He could have ordered it with the attack, so it does not hold up this mailing's dice.
                deed = f"ends {game.now} for {opponent}, though {advance}"
            else:
                return
        elif isinstance(ruling, EndRuling):
            if ruling.reason == COMPLETED or is_concession(entry, opponent):
                return
            deed = f"ends the game by {ruling.reason} for {opponent} too"
            if ruling.reason != "draw":
                yield NOT_YOURS.fault(f"{signer} {deed}, which only {opponent} or a referee may do")
                return
        else:
            side = ruling.actors[0].side if ruling.actors else ruling.side
            if side != opponent or kind == "edit" or "proof" in entry:
                return
            deed = f"writes this {quote(kind)} entry for {opponent}"
            if kind not in self._rules.routine:
                yield NOT_YOURS.fault(f"{signer} {deed}, and it is not a routine choice")
                return
        if "on_behalf" in entry:
            yield ON_BEHALF.fault(f"{signer} {deed}; it stands unless protested in the next mailing")
        else:
            self.unmarked.append(game.entry)
            yield NOT_YOURS.fault(f"{signer} {deed}, without marking it on_behalf")
