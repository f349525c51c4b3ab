"""Watches the replay for what a player may not do in his own mailing."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from verifier.engine.entries import Raw, names
from verifier.engine.game import COMPLETED, Game
from verifier.engine.judgement import Judgement
from verifier.engine.movement import MoveJudgement
from verifier.engine.observers import Observer
from verifier.engine.owed import OwedRoll
from verifier.engine.phases import EndJudgement, PhaseJudgement
from verifier.engine.position import ELIMINATED, ids
from verifier.engine.ruleset import RuleSet
from verifier.engine.sequence import Moment
from verifier.findings import Fault
from verifier.sealed.advances import Advances
from verifier.sealed.codes import DICE_UNPROVED, EARLY_REQUEST, NOT_YOURS, ON_BEHALF
from verifier.sealed.consent import Consent
from verifier.sealed.history import History
from verifier.sealed.kinds import is_concession, is_play
from verifier.sealed.ledger import Mailing
from verifier.sealed.requests import Requests
from verifier.sealed.retreats import is_only_way
from verifier.text.prose import listing, quote

_ANSWERS = ("accept", "protest", "ruling", "agree")


class _Choice(NamedTuple):
    """Something that one player decides for the other."""

    deed: str
    objection: str = ""  # why he may not even propose it
    needs_mark: bool = True


class AuthorshipCheck(Observer):
    def __init__(self, rules: RuleSet, game: Game[Any], history: History) -> None:
        self._rules, self._game, self._history = rules, game, history
        self._ledger = history.ledger
        self.requests = Requests(game, history.ledger, rules.revision)
        self.consent = Consent(game, history)
        self.seal_faults: dict[int, list[Fault]] = {}
        self.unmarked: list[int] = []  # routine choices for the opponent that lack their mark
        self._seals_seen = 0
        self._advances = Advances(rules, game)
        self._floor: dict[str, Moment] = {}  # the latest phase in which each player has had his say
        self._cut_off: set[str] = set()  # those who sealed there without being free to finish it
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
            self._cut_off.discard(mailing.signer)
            if self._is_cut_off(mailing):
                self._cut_off.add(mailing.signer)
            self.seal_faults[mailing.entry] = list(self._seal_faults(mailing))

    def _is_cut_off(self, mailing: Mailing) -> bool:
        """Whether its signer had to stop: for the set-up, for a dispute, or for dice."""
        game, history = self._game, self._history
        if mailing.entry in history.cut:
            return True
        if went_back := history.going_back.get(mailing.entry):
            return not history.played_on(mailing.signer, went_back, mailing.entry)
        if not game.begun:
            return any(unit.awaits_setup for unit in game.position.units.values())
        if self._only_answers(mailing):
            return True
        # Attacks can all be mailed together, and the advances that follow them have their own check.
        return mailing.requests and not self._advances.are_attacks_made

    def _only_answers(self, mailing: Mailing) -> bool:
        """With no play and no such entry either, a mailing is a pass."""
        entries = self._history.entries[mailing.first - 1 : mailing.entry - 1]
        return any(entry["type"] in _ANSWERS for entry in entries) and not any(map(is_play, entries))

    def _seal_faults(self, mailing: Mailing) -> Iterator[Fault]:
        history = self._history
        if mailing.entry in history.rewound:
            return
        if mailing.entry in history.cut:
            if self.requests.reopen(mailing):
                yield from self._early(mailing)
            return
        yield from self._early(mailing)
        is_rekeying = any((mailing.number, side) in self._ledger.rekeyed for side in self._ledger.sides)
        if mailing.entry in history.going_back and not is_rekeying:
            # Its signer could not know which rolls would be left, so he has dodged none.
            self.requests.reopen(mailing)
        else:
            yield from self.requests.sealed(mailing)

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

    def judged(self, entry: Raw, judgement: Judgement) -> list[Fault]:
        number = self._game.entry
        if not is_play(entry):
            return []
        faults = [*self.requests.played(number, entry, judgement), *self._unproved(entry)]
        mailing = self._ledger.mailing_with(number) if number > self._ledger.inherited else None
        opponent = self._ledger.opponent(mailing.signer) if mailing else None
        if number <= self._ledger.inherited and judgement.actors:
            self._floor[judgement.actors[0].side] = self._game.now
        self.consent.weigh(entry, judgement)
        if mailing and opponent:
            self._note_chances(mailing.number, opponent, judgement)
        if (author := self._ledger.author_of(number)) in self._ledger.sides:
            faults += self._authorship(entry, judgement, mailing, str(author))
        elif isinstance(judgement, EndJudgement):
            self.consent.weigh_end(entry, judgement, ())
        if "on_behalf" in entry and not mailing:
            faults.append(ON_BEHALF.fault("this choice is made for the opponent, who may protest it"))
        self._advances.note(entry, judgement)
        return faults

    def lapsed(self, rolls: Sequence[OwedRoll]) -> list[Fault]:
        if self._game.on_earlier_terms or not self._game.scenario.document.get("proved_dice"):
            return []
        subjects = listing(roll.named for roll in rolls)
        return [DICE_UNPROVED.fault(f"the scenario requires proved dice, but none are rolled for {subjects}")]

    def _unproved(self, entry: Raw) -> Iterator[Fault]:
        if self._game.scenario.document.get("proved_dice") and "proof" not in entry:
            if "dice" in entry:
                typed = ", ".join(map(str, entry["dice"]))
                yield DICE_UNPROVED.fault(
                    f"the scenario requires proved dice, but {typed} is typed in", ("dice",)
                )
            elif "result" in entry.get("claims", ()) or entry["type"] == "select":
                yield DICE_UNPROVED.fault("the scenario requires proved dice, but this result has none")

    def _note_chances(self, mailing: int, opponent: str, judgement: Judgement) -> None:
        game = self._game
        if self._last_step:
            self._chances.setdefault(*self._last_step)
            self._last_step = None
        if isinstance(judgement, MoveJudgement) and mailing not in self._chances:
            steps = judgement.trip.steps
            for index, step in enumerate(steps, 1):
                if step.hex is not None and game.could_fire_at(opponent, step.hex):
                    chance = f"fire at {ids(judgement.actors)} in {game.names[step.hex]} (entry {game.entry})"
                    if all(later.hex == step.hex for later in steps[index:]):
                        self._last_step = mailing, chance
                    else:
                        self._chances[mailing] = chance
                    break

    def _authorship(
        self, entry: Raw, judgement: Judgement, mailing: Mailing | None, author: str
    ) -> Iterator[Fault]:
        """`mailing` is None for the draft, where `send` has yet to mark the choices."""
        choice = self._choice(entry, judgement, mailing, author)
        deeds = [f"{author} {choice.deed}"] if choice else []
        if isinstance(judgement, EndJudgement):
            self.consent.weigh_end(entry, judgement, deeds)
        elif deeds:
            self.consent.propose(deeds[0])
        if choice is None or mailing is None:
            return
        if choice.objection:
            yield NOT_YOURS.fault(f"{deeds[0]}, {choice.objection}")
        elif "on_behalf" in entry:
            yield ON_BEHALF.fault(f"{deeds[0]}; that is a proposal, to accept or protest")
        elif choice.needs_mark:
            self.unmarked.append(self._game.entry)
            yield NOT_YOURS.fault(f"{deeds[0]}, without marking it on_behalf")

    def _choice(
        self, entry: Raw, judgement: Judgement, mailing: Mailing | None, author: str
    ) -> _Choice | None:
        opponent, kind = self._game.opponent(author), entry["type"]
        if isinstance(judgement, PhaseJudgement):
            return self._passage(judgement.passed, mailing, opponent)
        if isinstance(judgement, EndJudgement):
            return self._ending(entry, judgement, mailing, opponent)
        side = judgement.actors[0].side if judgement.actors else judgement.side
        if kind == "edit" or "proof" in entry or not (side == opponent or self._names_both_sides(entry)):
            return None
        deed = f"writes this {quote(kind)} entry for {opponent}"
        if kind not in self._rules.routine:
            return _Choice(deed, "and it is not a routine choice")
        if is_only_way(self._rules, self._game, entry, judgement):
            return None
        return _Choice(deed, needs_mark=side == opponent)

    def _names_both_sides(self, entry: Raw) -> bool:
        """A judgement goes by its first unit. The first release went by that alone."""
        units = map(self._game.find_unit, names(entry.get("then", entry).get("units", [])))
        sides = {unit.side for unit in units if unit and unit.status != ELIMINATED}
        return len(sides) > 1 and not self._game.on_earlier_terms

    def _ending(
        self, entry: Raw, judgement: EndJudgement, mailing: Mailing | None, opponent: str
    ) -> _Choice | None:
        if judgement.reason != COMPLETED:
            if is_concession(entry, opponent):
                return None
            objection = "" if judgement.reason == "draw" else f"which only {opponent} or a referee may do"
            return _Choice(f"ends the game by {judgement.reason} for {opponent} too", objection)
        if self._game.on_earlier_terms:
            return None
        if choice := self._passage(judgement.passed, mailing, opponent):
            return choice._replace(needs_mark=False)
        if chance := mailing and self._chances.get(mailing.number):
            return _Choice(f"ends the game, but {opponent} has had no chance to {chance}", needs_mark=False)
        return None

    def _passage(self, passed: Sequence[Moment], mailing: Mailing | None, opponent: str) -> _Choice | None:
        """What the end of these phases takes from the opponent."""
        game, floor = self._game, self._floor.get(opponent)
        taken = [each for each in passed if game.awaits(opponent, each, has_acted=floor == each)]
        is_cut_off = bool(passed) and opponent in self._cut_off and not game.on_earlier_terms
        needs_mark = bool(taken)  # the first release did not ask for one where he had sealed in the phase
        if is_cut_off and floor == passed[0] and game.awaits(opponent, passed[0], has_acted=False):
            taken.insert(0, passed[0])
        if taken:
            if mailing and needs_mark:
                self._chances.setdefault(mailing.number, f"act in {taken[0]}, which entry {game.entry} ends")
            return _Choice(f"ends {taken[0]} for {opponent}", needs_mark=needs_mark)
        first = mailing.first if mailing else self._ledger.sealed + 1
        if passed and (advance := self._advances.unseen(opponent, first)):
            # He could have ordered it with the attack, so it does not hold up this mailing's dice.
            return _Choice(f"ends {game.now} for {opponent}, though {advance}")
        return None
