"""All that the folder's screen lists. A large folder is checked a little at each request."""

import os
import re
import time
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from functools import cached_property, partial
from typing import TypeVar

from verifier.local_page.author.sessions import with_unsaved_work
from verifier.local_page.contents import VassalGame
from verifier.local_page.folder import OpenFolder
from verifier.local_page.listing.forks import audited, forks_among, possible_copies
from verifier.local_page.listing.mails import MailSummary, effect_of, log_name_for, summary_of_mail
from verifier.local_page.listing.summaries import (
    Attention,
    FileSummary,
    summary_of_document,
    summary_of_vassal_game,
    yet_to_check,
)
from verifier.local_page.listing.vassal_files import VassalCandidates, candidates_in, suggestion_for
from verifier.local_page.refusals import lines_of_error
from verifier.local_page.screens import link
from verifier.text.prose import counted
from verifier.tournament.copies import families

T = TypeVar("T")
U = TypeVar("U")


class Overview:
    def __init__(self, folder: OpenFolder, seconds: float, urgent: Collection[str] = ()) -> None:
        """No check is begun once that time has gone into checks. The `urgent` files are checked first."""
        self._folder, self.contents = folder, folder.contents()
        vassal_games = folder.reader.games(self.contents)
        self.logs_of = {game.logs[0]: game.logs for game in vassal_games}
        self._games_at_home = Counter(map(self.home_of, self.logs_of))
        self._seconds_left = seconds
        self._put_off: set[Hashable] = set()
        self._check_first(urgent, vassal_games)
        found = {name: self._document(name) for name in sorted(self.contents.documents, key=_as_people_sort)}
        unsaved = with_unsaved_work()
        documents = [_as_edited(each) if each.name in unsaved else each for each in found.values() if each]
        self.waiting = [each for each in documents if not each.verdict]
        self.scenarios = [each for each in documents if each.kind == "scenario"]
        self.maps = [each for each in documents if each.kind == "map"]
        self.damaged = [each for each in documents if each.kind is None and each.verdict]
        logs = [each for each in documents if each.kind == "log"]
        # An attachment that was saved by itself is JSON too.
        attachments = (self._mail(name) for name, summary in found.items() if summary is None)
        mails = [*map(self._mail, self.contents.mails), *(mail for mail in attachments if mail.last_marks)]
        copies = [MailSummary(each.name, [(each.game, each.last_mark)]) for each in logs if each.last_mark]
        self._mails_by_game: dict[str | None, list[MailSummary]] = {}
        for mail in (*mails, *copies):
            for game in dict(mail.last_marks):
                self._mails_by_game.setdefault(game, []).append(mail)
        games = [*map(self._with_mail, logs), *map(self._vassal_game, vassal_games)]
        forks = self._forks(logs)
        games = [_attending_to(each, forks[each.name]) if each.name in forks else each for each in games]
        self.games = sorted(games, key=lambda game: _as_people_sort(game.name))
        self.old_mails, self.stray_mails = ([], []) if self.unfinished else self._sorted_out(mails, logs)

    @property
    def unfinished(self) -> int:
        return len(self._put_off)

    def _check_first(self, names: Collection[str], vassal_games: Sequence[VassalGame]) -> None:
        for name in self.contents.documents:
            if name in names:
                self._document(name)
        for game in vassal_games:
            if any(log in names for log in game.logs):
                self._vassal_game(game)

    def _forks(self, logs: Sequence[FileSummary]) -> dict[str, Attention]:
        boards, forks = self._folder.boards, {}
        read = [
            self._in_time(("audited", name), partial(audited, name, boards), None, lambda why: None)
            for name in possible_copies(logs)
        ]
        none: dict[str, Attention] = {}
        if self.unfinished:
            return none
        for copies in families([each for each in read if each]):
            key = ("forks", *(each.file for each in copies))
            forks.update(self._in_time(key, partial(forks_among, copies, boards), none, lambda why: none))
        return forks

    def _mails_for(self, game: FileSummary) -> Sequence[MailSummary]:
        return self._mails_by_game.get(game.game, ()) if game.game else ()

    def _sorted_out(
        self, mails: Sequence[MailSummary], logs: Sequence[FileSummary]
    ) -> tuple[list[str], list[MailSummary]]:
        """Those that their games have already, and those that have no game here."""
        placed = {mail.name for log in logs for mail in self._mails_for(log)}
        new = {mail.name for log in logs for mail in self._mails_for(log) if mail.is_new_to(log)}
        # A log that nobody has joined has no id, and is known only by the name that it was saved under.
        names = {log.name for log in logs if not log.game}
        placed |= {mail.name for mail in mails if mail.has_whole_log and log_name_for(mail.name) in names}
        old = [mail.name for mail in mails if mail.name in placed and mail.name not in new]
        return old, [mail for mail in mails if mail.name not in placed]

    @property
    def is_empty(self) -> bool:
        return not (self.unfinished or self.games or self.scenarios or self.maps or self.damaged)

    @cached_property
    def _candidates(self) -> VassalCandidates:
        return candidates_in(self._folder, self.contents)

    def home_of(self, name: str) -> str:
        return os.path.dirname(self.logs_of[name][-1])

    def games_with(self, names: Collection[str]) -> set[str]:
        """Those that have one of these among their mails or their VASSAL logs."""
        by_mail = (game.name for game in self.games for mail in self._mails_for(game) if mail.name in names)
        return {*by_mail, *(name for name, logs in self.logs_of.items() if any(log in names for log in logs))}

    def _in_time(
        self, key: Hashable, make: Callable[[], T], meanwhile: U, failed: Callable[[str], U]
    ) -> T | U:
        def whatever_happens() -> T | U:
            start = time.monotonic()
            try:
                return make()
            except Exception as error:  # one file that trips the verifier must not hide the rest
                return failed(lines_of_error(error)[0])
            finally:
                self._seconds_left -= time.monotonic() - start

        if self._seconds_left <= 0 and not self._folder.summaries.has(key):
            self._put_off.add(key)
            return meanwhile
        return self._folder.summaries.get(key, whatever_happens)

    def _document(self, name: str) -> FileSummary | None:
        make = partial(summary_of_document, name, self._folder.boards)
        waiting = yet_to_check(name, None)
        return self._in_time(("document", name), make, waiting, waiting.failed)

    def _mail(self, name: str) -> MailSummary:
        make = partial(summary_of_mail, name)
        return self._in_time(
            ("mail", name), make, MailSummary(name), lambda why: MailSummary(name, errors=[why])
        )

    def _with_mail(self, game: FileSummary) -> FileSummary:
        waiting = [
            self._in_time(
                ("effect", mail.name, game.name),
                partial(effect_of, mail.name, game.name, self._folder.boards),
                Attention("note", f"{mail.name} is waiting."),
                lambda why: Attention("warning", why),
            )
            for mail in self._mails_for(game)
            if mail.is_new_to(game)
        ]
        return game._replace(attention=[*waiting, *game.attention])

    def _vassal_game(self, game: VassalGame) -> FileSummary:
        name, folder = game.logs[0], self._folder
        choices, summary = folder.choices_for(game.logs), yet_to_check(name, "vassal")
        if game.needs_module and not (choices.scenario and choices.module):
            summary = summary._replace(verdict="unchecked", tally="not judged yet")
        else:
            make = partial(summary_of_vassal_game, folder, name)
            summary = self._in_time(("vassal", tuple(game.logs), choices), make, summary, summary.failed)
        about = [*summary.about, _logs_in_words(game.logs), *(f"with {each}" for each in choices if each)]
        home = self.home_of(name)
        title = home if home and self._games_at_home[home] == 1 else name
        if choices.scenario and not summary.errors and summary.title != os.path.basename(name):
            title = summary.title
        doubts = [Attention("warning", f"{game.doubt[0].upper()}{game.doubt[1:]}.")] if game.doubt else []
        attention = [*doubts, *self._unused(game), *summary.attention]
        return summary._replace(title=title, about=about, attention=attention)

    def _unused(self, game: VassalGame) -> Iterator[Attention]:
        name = game.logs[0]
        choices, address = self._folder.choices_for(game.logs), link("vassal-files", name)
        if game.needs_module and not (choices.scenario and choices.module):
            words = "These logs need their scenario and their module, to be judged."
            yield Attention("warning", words, "Choose", address)
        suggestion = suggestion_for(self._folder, self._candidates, game)
        if suggestion and (not game.needs_module or (suggestion.files.scenario and suggestion.files.module)):
            yield Attention("note", suggestion.words, offered=suggestion.files)


def _attending_to(file: FileSummary, attention: Attention) -> FileSummary:
    return file._replace(attention=[attention, *file.attention])


def _as_edited(file: FileSummary) -> FileSummary:
    words = "Your changes to this are not saved. They are lost when verifier is stopped."
    return _attending_to(file, Attention("warning", words, "Go on editing", link("edit", file.name)))


def _as_people_sort(name: str) -> str:
    """Game 2 comes before game 10."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(12), name.casefold())


def _logs_in_words(logs: Sequence[str]) -> str:
    last = os.path.basename(logs[-1])
    return last if len(logs) == 1 else f"{counted(len(logs), 'VASSAL file')}, up to {last}"
