"""Checks the Verb records and the postures against the catalogue of built-in clips."""

from collections.abc import Mapping

from ...base.errors import DirectorError
from ...verbs.records import Records, in_record
from ...verbs.verb import Verb
from ..entry import Entry
from .derived_clips import derivation


def check_records(records: Records, catalogue: Mapping[str, Entry]) -> None:
    graph = records.graph
    clips = [(each.end.name, each.start.name, each.clip) for each in graph.changes]
    order = list(graph.postures)
    # A change is written in the later of its two postures.
    written = [(max(ends, key=order.index), clip) for *ends, clip in clips]
    for name, clip in (*written, *((each.name, each.clip) for each in graph.postures.values())):
        with in_record("posture", name, records.file):
            made = None if clip in catalogue else derivation(clip)
            _check_clip(made[0] if made else clip, (), catalogue)
    for verb in records.verbs.values():
        with in_record("verb", verb.name, records.file):
            _check_verb(verb, catalogue)


def _check_verb(verb: Verb, catalogue: Mapping[str, Entry]) -> None:
    contact = verb.contact
    # Some play the clips of postures and gaits.
    borrows = verb.kind in ("posture", "door", "passage", "going") or verb.effect in ("leads", "swaps")
    events = (contact.event, contact.until) if contact else ()
    for clip in (*(verb.clips or [verb.name] * (not borrows)), *verb.seated_clips):
        _check_clip(clip, () if verb.aimed_clip else events, catalogue)
    if verb.aimed_clip:
        _check_clip(verb.aimed_clip, events, catalogue)
    if verb.partner_clip:
        _check_clip(verb.partner_clip, (contact.partner_event or contact.event,) if contact else (), catalogue)
    if verb.travelling_clip:
        _check_clip(verb.travelling_clip, (), catalogue)


def _check_clip(clip: str, events: tuple[str | None, ...], catalogue: Mapping[str, Entry]) -> None:
    if clip not in catalogue:
        raise DirectorError(f"there is no clip “{clip}” in built_in.toml")
    for event in filter(None, events):
        if event not in catalogue[clip].events:
            raise DirectorError(f"the clip “{clip}” has no event “{event}”")
