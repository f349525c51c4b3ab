"""Holds the owner of a secret to opening it in time, and spares his opponent what he could not know."""

from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from verifier.engine.entries import Raw, names
from verifier.engine.game import Game
from verifier.engine.judgement import Judgement
from verifier.engine.observers import Observer
from verifier.engine.position import Unit, doing, ids
from verifier.engine.procedure import SetupJudgement
from verifier.engine.replay import EntryFaults
from verifier.engine.secret_setups import REVEAL, SECRET, SecretSetup, SecretSetups
from verifier.engine.uncertainty import Unverified
from verifier.findings import Fault
from verifier.sealed.codes import SECRET_WITHHELD
from verifier.sealed.commitments import read_secrets
from verifier.sealed.history import History
from verifier.sealed.kinds import only_protests
from verifier.sealed.ledger import Mailing
from verifier.text.spelling import lowered


class EarlierView(NamedTuple):
    """What a replay of the first so many entries showed."""

    findings: set[tuple[int, str]]  # each entry and code
    due: dict[int, str]  # the secrets that had to be opened, and why


# From a length, and the secrets that its reader knew by commitment. None if that costs too much.
LookBack = Callable[[int, Raw], EarlierView | None]


def _is_unplaced(unit: Unit) -> bool:
    return unit.is_in_secret_place and unit.hex is None


class Secrecy(Observer):
    def __init__(self, history: History, own: Raw, look_back: LookBack | None) -> None:
        """`own`: the secrets of whoever is reading. With no `look_back`, nobody's timing is judged."""
        self._history, self._ledger, self._look_back = history, history.ledger, look_back
        self.is_needed = not {SECRET, REVEAL}.isdisjoint(map(itemgetter("type"), history.entries))
        entries = history.entries if self.is_needed else ()  # most logs are spared a second pass
        self._known, self._bad_openings = read_secrets(history.ledger.game, entries, own)
        self._secrets = SecretSetups()
        self._revealed: dict[int, int] = {}  # each secret, and the entry whose play revealed a unit of it
        self._unrevealed: list[int] = []
        self._errors: set[tuple[int, str]] = set()  # each entry and code, once there is a secret
        self._set_up_in_clear: set[str] = set()  # units of a secret
        self._unjudged_from: int | None = None  # where a draft first acts from a place that is not known

    def start(self, game: Game[Any]) -> None:
        super().start(game)
        self._secrets = game.secrets
        game.secrets.known = self._known

    def before(self, entry: Raw) -> None:
        if not self._secrets.played or "proof" in entry:
            return
        number = self.game.entry
        written, author = self._history.entries[number - 1], self._ledger.author_of(number)
        # An order left in advance, or a forced choice, is played under the number of what set it off.
        if all(entry.get(key) == written.get(key) for key in ("type", "units")):
            self._secrets.unnameable = self._kept_from(author, number)
        is_draft = number > self._ledger.sealed and bool(self._ledger.mailings)
        if is_draft and not self._unjudged_from and self._names_own_unplaced_unit(entry, author):
            self._unjudged_from = number

    def _kept_from(self, author: str | None, number: int) -> frozenset[str]:
        return frozenset(
            unit.id
            for at, secret in self._secrets.played.items()
            if author == self._ledger.opponent(secret.side) and self._secrets.is_kept(at, number)
            for unit in secret.units
            if unit.id not in self._set_up_in_clear
        )

    def _names_own_unplaced_unit(self, entry: Raw, author: str | None) -> bool:
        units = filter(None, map(self.game.find_unit, names(entry.get("units", ()))))
        return entry["type"] != SECRET and any(_is_unplaced(unit) and unit.side == author for unit in units)

    def judged(self, entry: Raw, judgement: Judgement) -> Sequence[Fault]:
        self._secrets.unnameable = frozenset()
        if not self._secrets.played or entry["type"] == SECRET:
            return ()
        if isinstance(judgement, SetupJudgement):
            self._set_up_in_clear.update(unit.id for unit in judgement.actors)
        unplaced = list(filter(_is_unplaced, judgement.actors))
        if unplaced and unplaced[0].side == self._ledger.author_of(self.game.entry):
            return [SECRET_WITHHELD.fault(f"{doing(unplaced, 'act')} from a set-up that is not opened")]
        return ()

    def after(self, entry: Raw, faults: Sequence[Fault]) -> None:
        game, played = self.game, self._secrets.played
        self._secrets.unnameable = frozenset()
        if played:
            self._errors.update(
                (game.entry, each.rule.code) for each in faults if each.rule.severity == "error"
            )
        if game.entry in self._known and game.entry in played:
            self._unrevealed.append(game.entry)
        for secret in list(self._unrevealed):
            if not all(map(game.is_concealed, played[secret].units)):
                self._unrevealed.remove(secret)
                self._revealed[secret] = game.entry

    def is_blind(self, number: int) -> bool:
        """Whether it was written in ignorance of a secret that now bears on it, and so may lapse."""
        if not self._known or number > self._ledger.sealed:
            return False
        author, secrets = self._ledger.signer_of(number), self._secrets
        is_end = self._history.entries[number - 1]["type"] == "end"  # the result may turn on any of them
        bearing = [*self._revealed, *(self._unrevealed if is_end else ())]
        return any(
            author == self._ledger.opponent(secrets.played[each].side) and secrets.is_kept(each, number)
            for each in bearing
        )

    def due(self) -> dict[int, str]:
        """The secrets that cannot be kept any longer, each with the reason."""
        ending = self.game.ending
        due = dict.fromkeys(self._secrets.played, f"entry {ending.entry} ended the game") if ending else {}
        return due | {secret: f"entry {entry} revealed it" for secret, entry in self._revealed.items()}

    def unopened(self) -> dict[int, SecretSetup]:
        secrets = self._secrets
        return {at: each for at, each in secrets.played.items() if secrets.opened_at(at) is None}

    def is_kept_by(self, side: str) -> bool:
        return any(each.side == side for each in self.unopened().values())

    def unverified(self) -> Iterator[Unverified]:
        """No proposal, since the opponent's word checks nothing here."""
        for number, secret in self.unopened().items():
            why = f"the secret set-up of {ids(secret.units)} is not yet opened, and so not checked"
            ended = f"; the game has ended, so {secret.side} must send once more" if self.game.ending else ""
            yield Unverified(number, secret.side, why + ended)
        if self._unjudged_from:
            why = "it rests on a secret place, and is judged once it is sent"
            for number in range(self._unjudged_from, len(self._history.entries) + 1):
                yield Unverified(number, self._ledger.author_of(number), why)

    def faults(self) -> Iterator[tuple[int, Fault]]:
        """What an opening shows stands at the opening, where the opponent is still in time to protest."""
        yield from self._bad_openings.items()
        due = self.due()
        for number, secret in self._secrets.played.items():
            at = self._secrets.opened_at(number)
            for fault in secret.faults:
                message = f"in the secret set-up of entry {number}, {fault.without_hint}"
                yield at or number, fault.rule.fault(message)._replace(facts=fault.facts, source=fault.source)
            if number in due and (late := self._withheld(number, secret.side, at)):
                yield late

    def _withheld(self, secret: int, side: str, at: int | None) -> tuple[int, Fault] | None:
        """He is judged by what his own replay showed when he last sealed without opening it."""
        mailing = self._last_mailing_of(side, secret, at or len(self._history.entries) + 1)
        since = self._revealed.get(secret) or (self.game.ending.entry if self.game.ending else 0)
        if not (self._look_back and mailing and since < mailing.entry):
            return None
        entries = self._history.entries
        knew = {entries[secret - 1]["commitment"]: entries[at - 1]} if at else {}
        view = self._look_back(mailing.entry, knew)
        if view is None:
            why = "whether it is opened in time is past the limit on replays"
            self._history.unverified.append(Unverified(at or mailing.entry, side, why))
        if view is None or secret not in view.due:
            return None
        message = (
            f"{side} sealed mailing {mailing.number} without opening the secret of entry {secret}, "
            f"though {view.due[secret]}"
        )
        return at or mailing.entry, SECRET_WITHHELD.fault(message, entry=secret, mailing=mailing.number)

    def _last_mailing_of(self, side: str, secret: int, before: int) -> Mailing | None:
        his = (
            each for each in reversed(self._ledger.mailings) if each.signer == side and each.entry < before
        )
        return next((each for each in his if not self.may_keep(secret, each)), None)

    def may_keep(self, secret: int, mailing: Mailing) -> bool:
        """Whether it only protests an earlier error. An illegal order must not force a secret open."""
        entries = self._history.entries[mailing.first - 1 : mailing.entry]
        if mailing.requests or self.game.ending or not only_protests(entries):
            return False
        return any(
            (entry["entry"], lowered(entry["code"])) in self._errors
            and self._ledger.signer_of(entry["entry"]) == self._ledger.opponent(mailing.signer)
            and entry["entry"] <= self._revealed.get(secret, mailing.entry)
            for entry in entries
            if entry["type"] == "protest"
        )

    def without_excused(self, found: EntryFaults) -> EntryFaults:
        """An error stands only if it showed without the secrets that its writer could not see."""
        if self._unjudged_from and found.entry >= self._unjudged_from:
            return found._replace(faults=[])
        author = self._ledger.signer_of(found.entry)
        if not (self._look_back and author and any(each.rule.severity == "error" for each in found.faults)):
            return found
        openings = [
            self._known[at].at or len(self._history.entries) + 1
            for at, secret in self._secrets.played.items()
            if at in self._known
            and author == self._ledger.opponent(secret.side)
            and self._secrets.is_kept(at, found.entry)
        ]
        if not openings:
            return found
        mailing = self._ledger.mailing_with(min(openings))
        seen = mailing.first - 1 if mailing else self._ledger.sealed
        view = self._look_back(seen, {}) if found.entry <= seen else None
        if view is None:
            return found
        faults = [
            each
            for each in found.faults
            if each.rule.severity != "error" or (found.entry, each.rule.code) in view.findings
        ]
        return found._replace(faults=faults)
