"""Keeps the spoken grammar following the scene's names, the clips and the user's files.

Building one takes some tenths of a second, so a worker does it, and the last good one serves meanwhile.
"""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import bpy

from ...base.errors import DirectorError
from ...direction.calls import Call
from ...language.button_forms import forms
from ...language.dialect import Names
from ...language.grammar.grammar import Grammar, source_of
from ...language.grammar.yaml_entries import Source
from ...language.phrasebook import phrasebook
from ...stage.set.scene_names import names_in, outline
from ..state import companions, preferences
from ..state.session import Part, part
from ..state.status import redraw, status


@dataclass(frozen=True)
class _Wanted:
    names: Names
    language: str
    phrases: Path | None
    saved: tuple[object, ...]  # changes when one of the files does
    calls: tuple[Call, ...]


_Built = tuple[Grammar | None, DirectorError | None]


class SpokenGrammar(Part):
    def __init__(self) -> None:
        self._worker: ThreadPoolExecutor | None = None
        self._outline: list[object] | None = None
        self._names = Names()
        self._wanted: _Wanted | None = None
        self._good_phrases: dict[Path, Source] = {}  # the file, as it was when it last loaded
        self._building: Future[_Built] | None = None
        self._listing: Future[Grammar] | None = None
        self._narrowed: tuple[tuple[str, tuple[Call, ...]], Future[Grammar]] | None = None

    def refresh(self, scene: bpy.types.Scene, whole: bool = False) -> None:
        """What it starts shows in `status` at a later call. It never waits, but for a `whole` list of phrases."""
        if self._building and self._building.done():
            self._show(*self._building.result())
        if (wanted := self._wanted_for(scene, whole)) != self._wanted:
            if self._building:
                self._building.cancel()
            self._wanted, self._building = wanted, self._pool().submit(_build, wanted, self._good_phrases)
        self._list_phrases()

    def now(self, scene: bpy.types.Scene) -> Grammar:
        """For what cannot go on without it. It waits only if something has changed within the last moment."""
        self.refresh(scene, whole=True)
        if self._building:
            self._show(*self._building.result())
        if (spoken := status().spoken) is None:
            raise DirectorError(status().grammar_fault)
        return spoken

    def for_listener(self) -> Grammar | None:
        """Only the answers while a question is asked. None until that grammar is ready."""
        answers, spoken = companions.present().answers, status().spoken
        if answers is None or spoken is None:
            return spoken
        if not self._narrowed or self._narrowed[0] != (spoken.language, answers):
            self._narrowed = (spoken.language, answers), self._pool().submit(spoken.only, answers)
        return self._narrowed[1].result() if self._narrowed[1].done() else None

    def leave_file(self) -> None:
        if self._worker:
            self._worker.shutdown(wait=False, cancel_futures=True)
        vars(self).update(vars(SpokenGrammar()))
        status().spoken = status().listed = None
        status().grammar_fault, status().wordless = "", ()

    def _pool(self) -> ThreadPoolExecutor:
        self._worker = self._worker or ThreadPoolExecutor(2, "Voice Director grammar")
        return self._worker

    def _wanted_for(self, scene: bpy.types.Scene, whole: bool) -> _Wanted:
        if (now := outline(scene)) != self._outline:
            self._outline, self._names = now, names_in(scene)
        names, language, phrases = self._names, preferences.language(), preferences.phrases_file()
        with suppress(DirectorError):  # The next direction reports a bad clip folder.
            names = replace(names, clips=tuple(sorted(preferences.library().taught)))
        calls = companions.get().calls(wait=whole) if whole or status().spoken else ()
        return _Wanted(names, language, phrases, (_saved(phrases), _saved(Path(language))), calls)

    def _show(self, grammar: Grammar | None, fault: DirectorError | None) -> None:
        assert self._wanted
        self._building = None
        if fault and str(fault) != status().grammar_fault:
            status().tell("error", fault)
        elif status().grammar_fault and not fault:
            status().forget(status().grammar_fault)
        status().grammar_fault = str(fault or "")
        if grammar:
            status().spoken = grammar
            status().wordless = tuple(name for name, words in grammar.spoken_names.items() if not words)
        redraw("VIEW_3D", "PREFERENCES")

    def _list_phrases(self) -> None:
        """This takes seconds, so it is done only while the list is on show."""
        if self._listing and self._listing.done():
            status().listed, self._listing = self._listing.result(), None
            redraw()
        if status().list_wanted and (spoken := status().spoken) and spoken is not status().listed and not self._listing:
            self._listing = self._pool().submit(_listed, spoken)
        status().list_wanted = False


def _build(wanted: _Wanted, good: dict[Path, Source]) -> _Built:
    """Each step adds one of the user's files. A mistake in it leaves the grammar of the step before.

    The phrases as they last loaded are such a step, so that they serve on, with the scene's names as they are now.
    """
    names, grammar = wanted.names, None

    def spoken(phrases: Source | None) -> Grammar:
        built = names.spoken_grammar(wanted.language, phrases).extended(wanted.calls)
        _ = built.spoken_names  # worked out here, not on the main thread
        return built

    try:
        forms(grammar := names.standard_grammar())  # so that the panel and the next direction find them made
        grammar = spoken(None)
        if wanted.phrases:
            grammar, good[wanted.phrases] = spoken(source := source_of(wanted.phrases)), source
    except DirectorError as error:
        with suppress(DirectorError):
            grammar = spoken(good[wanted.phrases]) if wanted.phrases in good else grammar
        return grammar, error
    return grammar, None


def _listed(grammar: Grammar) -> Grammar:
    phrasebook(grammar)
    return grammar


def _saved(path: Path | None) -> object:
    with suppress(OSError, ValueError):
        return path and ((stat := path.stat()).st_mtime_ns, stat.st_size)
    return None


spoken_grammar = part(SpokenGrammar)
