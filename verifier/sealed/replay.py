"""One replay of a log that was played by mail, and the state of each of its findings."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from verifier.engine.entries import Raw
from verifier.engine.game import Game
from verifier.engine.observers import Observer
from verifier.engine.replay import EntryFaults, Replay, each_code_once
from verifier.engine.ruleset import RuleSet
from verifier.engine.uncertainty import Unverified
from verifier.findings import Fault
from verifier.sealed.authorship import AuthorshipCheck
from verifier.sealed.codes import BAD_PROTEST, BAD_RULING, SEAL_BROKEN
from verifier.sealed.history import History
from verifier.sealed.kinds import PROPOSAL, REFEREE
from verifier.sealed.rulings import PROPOSAL_CODES
from verifier.sealed.running_on import WAIT, MissingDice
from verifier.sealed.schedule import Schedule
from verifier.sealed.secrecy import Secrecy
from verifier.sealed.signing import fingerprint
from verifier.sealed.strikes import without_excused
from verifier.text.spelling import lowered


class Pause(NamedTuple):
    """A point in a replay from which it may later be resumed."""

    entry: int
    save: "Callable[[SealedReplay], None]"


class SealedReplay:
    def __init__(
        self,
        rules: RuleSet,
        game: Game[Any],
        history: History,
        secrecy: Secrecy,
        observers: Sequence[Observer] = (),
        missing_dice: MissingDice = WAIT,
        pause: Pause | None = None,
    ) -> None:
        self._rules, self._game, self.history = rules, game, history
        self.ledger = ledger = history.ledger
        self.secrecy = secrecy
        if secrecy.is_needed:
            observers = [secrecy, *observers]
        self.authorship = AuthorshipCheck(rules, game, history)
        # Last, since it may alter the judgement of an end, and the others show that as it was written.
        self.replay = replay = Replay(rules, game, [*observers, self.authorship])
        self._faults: dict[int, EntryFaults] = {}
        self._states: dict[tuple[int, str], str] = {}
        self.schedule = Schedule(replay, history, self.authorship, self._play, self._add, self._pass_over)
        self.schedule.roller, self.schedule.looks_ahead = missing_dice
        self.schedule.meets_a_secret = secrecy.is_blind
        has_draft_that_runs_on = len(history.entries) > ledger.sealed and ledger.runs_on(len(history.entries))
        is_out_of_order = bool(history.interruptions or missing_dice.roller or secrecy.is_needed)
        if (
            pause
            or is_out_of_order
            or has_draft_that_runs_on
            or any(each.runs_on for each in ledger.mailings)
        ):
            self.schedule.begin()
            if pause:
                self.schedule.run_up_to(pause.entry)
                pause.save(self)
            self.schedule.run()
        else:
            self._faults = {found.entry: found for found in replay.run(history.counting.items())}
        self._finish()

    def resume(self, history: History, length: int) -> None:
        """Once it is put back to its pause, when it had so many entries. The new ones must leave that be."""
        vars(self.history).update(vars(history))  # in place, since every part of the replay holds it
        self.schedule.take_in_changes(length)
        self.schedule.run()
        self._finish()

    def _finish(self) -> None:
        game, history, ledger, secrecy = self._game, self.history, self.ledger, self.secrecy
        self.authorship.turn_to(len(history.entries) + 1)  # a draft may go on from here
        for number, faults in (*history.faults.items(), *self.authorship.seals.faults.items()):
            self._add(number, *faults)
        if ledger.broken:
            self._add(*ledger.broken)
            game.entry = ledger.broken[0]
            game.uncertainty.leave_unchecked("seals, and who wrote what, from the first that is broken")
        if secrecy.is_needed:
            self._judge_secrets()
        self._hear_disputes()
        if winner := game.victory.winner:
            loser = game.opponent(winner)
            game.victory.is_in_dispute = secrecy.is_kept_by(winner) or any(
                entry <= self.authorship.last_before_win and ledger.signer_of(entry) != loser
                for entry in self.proposals()
            )

    def go_on_with(self, entry: Raw) -> EntryFaults | None:
        """An entry of play after the last, which changes nothing that has been played."""
        number = self.history.add(entry)
        self.schedule.take(number, entry)
        return self._faults.get(number)

    def faults(self) -> list[EntryFaults]:
        return without_excused(
            [self._faults[number] for number in sorted(self._faults)], self.history.excused
        )

    @property
    def still_on_trust(self) -> list[Unverified]:
        return list(self.authorship.consent.still_on_trust(self._game.uncertainty.on_trust))

    def proposals(self) -> dict[int, str]:
        """The sealed entries that stay on trust, in order, each with its reasons."""
        reasons: dict[int, dict[str, None]] = {}
        for each in self.still_on_trust:
            if each.entry <= self.ledger.sealed:
                reasons.setdefault(each.entry, {})[each.why] = None
        return {entry: "; ".join(reasons[entry]) for entry in sorted(reasons)}

    def _play(self, number: int, entry: Raw) -> None:
        if found := self.replay.play(number, entry):
            self._merge(found)

    def _pass_over(self, number: int, entry: Raw) -> None:
        self.authorship.seals.see_up_to(number)
        self._add(number, *self.authorship.requests.passed_over(entry))

    def _add(self, number: int, *faults: Fault) -> None:
        if faults:
            signer = self.ledger.signer_of(number)
            self._merge(EntryFaults(number, None if signer == REFEREE else signer, None, faults))

    def _merge(self, found: EntryFaults) -> None:
        earlier = self._faults.get(found.entry)
        if earlier:
            found = earlier._replace(faults=each_code_once([*earlier.faults, *found.faults]))
        self._faults[found.entry] = found

    def _judge_secrets(self) -> None:
        excused = map(self.secrecy.without_excused, list(self._faults.values()))
        self._faults = {found.entry: found for found in excused if found.faults}
        for number, fault in self.secrecy.faults():
            self._add(number, fault)

    def _is_shown(self, entry: int, code: str) -> bool:
        if code == PROPOSAL:
            return entry in self._proposed
        return entry in self._faults and any(fault.rule.code == code for fault in self._faults[entry].faults)

    @cached_property
    def _proposed(self) -> set[int]:
        """Accepted or not."""
        return {each.entry for each in (*self._game.uncertainty.on_trust, *self.history.unverified)}

    def _was_perhaps_shown(self, target: int, by: int) -> bool:
        """Whether the log, or the rules, have changed under a finding since an entry named it."""
        history = self.history
        return (
            self.ledger.under_other_rules(target, by, self._rules.revision)
            or target in self.schedule.void
            or any(amendment >= by for amendment in history.amendments.made_at)
            or self._last_drop[min(target, by)] >= by
        )

    @cached_property
    def _last_drop(self) -> list[int]:
        """For each entry, the latest that undid it or one before it."""
        numbers = range(len(self.history.entries) + 1)
        return list(accumulate((self.history.dropped.get(number, 0) for number in numbers), max))

    def _hear_disputes(self) -> None:
        for number, protest in self.history.protests.items():
            self._add(number, *self._protest(number, protest["entry"], lowered(protest["code"])))
        for number, ruling in self.history.decisions.items():
            target, code, action = ruling["entry"], lowered(ruling["code"]), ruling["action"]
            if code == SEAL_BROKEN.code:
                self._add(
                    number,
                    BAD_RULING.fault("a broken seal cannot be ruled on: restore the log from a sound copy"),
                )
            elif self._is_shown(target, code):
                self._states[target, code] = "upheld" if action == "uphold" else "waived"
            elif not self._was_perhaps_shown(target, number) and target not in self.history.dropped:
                self._add(
                    number, BAD_RULING.fault(f"entry {target} has no {code} finding to {action}", ("code",))
                )

    def _protest(self, number: int, target: int, code: str) -> Iterator[Fault]:
        author = self.ledger.author_of(number)
        if target >= number or not self._is_shown(target, code):
            if target >= number or not self._was_perhaps_shown(target, number):
                yield BAD_PROTEST.fault(f"entry {target} has no {code} finding to protest", ("code",))
        elif code in PROPOSAL_CODES and (by := self.history.accepted.get(target, number)) < number:
            yield BAD_PROTEST.fault(f"entry {target} stands: it was accepted in entry {by}", ("entry",))
        elif passed := self.history.passed_by(author, target, number):
            did = "has played on from it" if code in PROPOSAL_CODES else "accepted it by playing on"
            message = f"the {code} of entry {target} stands: {author} {did} (entry {passed})"
            yield BAD_PROTEST.fault(message, ("entry",))
        else:
            self._states[target, code] = "protested"

    def state_of(self, entry: int, code: str) -> str | None:
        """None if the seals do not show it."""
        if state := self._states.get((entry, code)):
            return state
        author = self.ledger.author_of(entry)
        opponent = self.ledger.opponent(author) if author else None
        if opponent is None:
            return None
        passed = self.history.played_on(opponent, entry, len(self.history.entries) + 1)
        is_accepted = code in PROPOSAL_CODES and entry in self.history.accepted
        return "standing" if passed or is_accepted else "fresh"

    def seals(self) -> dict[str, object] | None:
        """What a report shows, so that two copies of a game can be compared."""
        ledger = self.ledger
        if not ledger.is_signed:
            return None
        request = self.authorship.requests.open
        keys: Sequence[dict[str, object]] = [
            {"role": member.role, "name": member.name, "fingerprint": fingerprint(member.key)}
            for member in ledger.members.values()
        ]
        return {
            "game": ledger.game,
            "intact": ledger.broken is None,
            "keys": keys,
            "mailings": [
                {"signer": each.signer, "date": each.date, "entry": each.entry, "hash": each.hash}
                for each in ledger.mailings
            ],
            "asked": request and {"mailing": request.mailing.number, "side": request.answerer},
            "unsealed": len(self.history.entries) - ledger.sealed,
        }
