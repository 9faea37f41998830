"""A take, and the header under which it is saved."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..base import limits
from ..base.errors import DirectorError
from ..base.typed_text import DASHES, INVISIBLE, key_of, lines_of
from ..verbs.records import verb_named
from .acts import (
    TO_THE_LISTENER,
    Act,
    ActorAct,
    Amend,
    CameraAct,
    Cast,
    Control,
    Direction,
    Handheld,
    Insert,
    Move,
    Note,
    Retime,
    Say,
    Select,
    SetAct,
    TakeNumber,
    Timed,
    Wait,
)
from .clip_lines import CLIP, CLIP_SETTINGS, Setting, read_clips, read_heading, write_clips
from .tokens import quote, tokens, unquote
from .written_clip import WrittenClip

FORMAT = 2  # the newest that can be read
_NEW_FIELDS = ("relation", "cue", "other", "at_once", "turned")
_PART = re.compile(r"([1-9]\d{0,3})( unseen)?")
_PLAIN, _ACTION = ActorAct | CameraAct | Select, Control("action")
_FORMAT_KEY = "voice-director take"
CLIP_SETS = ("built-in", "capture", "cmu", "cmu and rocketbox")  # Each has all the clips of those before.
_HEADER_LINE = re.compile(rf"[\s{INVISIBLE}]*#!([\w\s{INVISIBLE}{DASHES}-]+):(.*)")


class Part(NamedTuple):
    """A screenplay's character. Its `number` gives it the same colour and voice in every scene."""

    name: str
    number: int
    is_unseen: bool = False


@dataclass(frozen=True)
class Take:
    """`clips` is one of `CLIP_SETS`, or None for the best available. `casting` pairs roles with armatures."""

    directions: tuple[Direction, ...] = ()
    seed: int = 0
    clips: str | None = None
    casting: tuple[tuple[str, str], ...] = ()
    first_frame: int | None = None
    written: tuple[WrittenClip, ...] = ()
    parts: tuple[Part, ...] = ()
    set_aside: tuple[tuple[Direction, ...], ...] = ()  # the other takes of its script or recording

    @property
    def verbs(self) -> list[str]:
        """Of its written clips."""
        return [clip.verb for clip in self.written]


def is_saved(take: Take) -> bool:
    """Whether we wrote it. Its captions then stay captions, as sound would change their timing."""
    return take.clips is not None and take.first_frame is not None


def with_read_directions(header: Take, directions: Iterable[Direction]) -> Take:
    stored = is_saved(header)
    return replace(
        header, directions=tuple(each if each.stored == stored else replace(each, stored=stored) for each in directions)
    )


def check_count(directions: int) -> None:
    if directions > limits.DIRECTIONS:
        raise DirectorError(f"there are more than the limit of {limits.DIRECTIONS} directions; use another take")


def check_speech(act: Act) -> None:
    if isinstance(act, Say) and len(act.text) > limits.SPEECH_CHARACTERS:
        raise DirectorError(f"this speech is longer than the limit of {limits.SPEECH_CHARACTERS} characters; split it")


def standing(directions: Iterable[Direction]) -> list[Direction]:
    """Those that still count once "undo", "reset", "take two" and "make that…" have had their way."""
    kept: list[Direction] = []
    for direction in directions:
        if isinstance(direction.act, _PLAIN) or direction.act == _ACTION:
            kept.append(direction)
        elif direction.act == Control("undo"):
            del kept[last_given(kept) :]
        elif direction.act == Control("reset"):
            kept = []
        elif isinstance(direction.act, TakeNumber):
            kept = set_of(kept)
        elif isinstance(direction.act, Retime):
            index, changed = last_retimed(kept, direction.act, direction.line)
            kept[index] = changed
        elif isinstance(direction.act, Amend):
            index, others = amended(kept, direction.act, direction.line)
            kept[index : index + 1] = others
        elif direction.act not in TO_THE_LISTENER and not isinstance(direction.act, Cast):
            kept.append(direction)
    return kept


def split_at_takes(directions: Iterable[Direction]) -> list[list[Direction]]:
    """Each part after the first begins with its "take two"."""
    parts: list[list[Direction]] = [[]]
    for direction in directions:
        if isinstance(direction.act, TakeNumber):
            parts.append([])
        parts[-1].append(direction)
    return parts


def with_last_take(script: Take) -> Take:
    """With the takes before it set aside. One that has only the set is passed over."""
    takes: list[list[Direction]] = [*map(list, script.set_aside)]
    current: list[Direction] = []
    for part in split_at_takes(script.directions):
        takes.append(current := standing([*current, *part]))
    *earlier, last = [take for take in takes if take != set_of(take)] or [current]
    return replace(script, directions=tuple(last), casting=casting_of(script), set_aside=tuple(map(tuple, earlier)))


def casting_of(take: Take) -> tuple[tuple[str, str], ...]:
    """The header's casting, as changed by each "cast … as …". Whoever is cast gives up any other role."""
    casting = dict(take.casting)
    for act in (direction.act for direction in take.directions):
        if isinstance(act, Cast) and casting.get(act.role) != act.actor:
            kept = {role: actor for role, actor in casting.items() if act.actor not in (role, actor)}
            casting = {role: act.actor if actor == act.role else actor for role, actor in kept.items()}
            casting[act.role] = act.actor
    return tuple(casting.items())


def with_casting(script: str, casting: Iterable[tuple[str, str]]) -> str:
    """The script with other `cast` lines at the end of its header."""
    lines = script.splitlines(keepends=True)
    settings = {i: key_of(match[1]) for i, line in enumerate(lines) if (match := _HEADER_LINE.match(line))}
    end = next(index for index in range(len(lines) + 1) if index not in settings)
    kept = ["" if settings.get(index) == "cast" else line for index, line in enumerate(lines)]
    header = [line.rstrip("\n") for line in kept[:end] if line] + _cast_lines(casting)
    return "".join([*(f"{line}\n" for line in header), *kept[end:]])


def with_clips(script: str, clips: Sequence[WrittenClip]) -> str:
    """The script with more written clips, after any that it has or else at the end of its header."""
    if not clips:
        return script
    lines = lines_of(script)
    settings = {number: key for key, _, number in _settings(lines)}
    header_ends = next(index for index in range(len(lines) + 1) if index + 1 not in settings)
    end = max((number for number, key in settings.items() if key in CLIP_SETTINGS), default=header_ends)
    return "\n".join([*lines[:end], *write_clips(clips), *lines[end:]])


def _cast_lines(casting: Iterable[tuple[str, str]]) -> list[str]:
    return [f"#! cast: {quote(role)} {quote(armature)}" for role, armature in casting]


def retimed(direction: Direction, seconds: float) -> Direction | None:
    """The direction made to take that long, or None if it is not one that can be timed."""
    act = direction.act
    if isinstance(act, Move):
        return replace(direction, act=replace(act, seconds=seconds, until=None, frame=None, steps=None, metres=None))
    if isinstance(act, Wait):
        return replace(direction, act=Wait(act.manner, seconds=seconds))
    if isinstance(act, Timed) and not verb_named(getattr(act, "verb", "")).own_pace:
        return replace(direction, act=replace(act, seconds=seconds, until=None))
    return None


def last_retimed(directions: Sequence[Direction], to: Retime, line: int | None = None) -> tuple[int, Direction]:
    """The index of the direction that is meant, and that direction as changed."""
    for index, direction in reversed(list(enumerate(directions))):
        act = direction.act
        if direction.source:
            continue
        if to.frame is not None and isinstance(act, Move) and (direction.marks or act.thing or act.whom or act.storey):
            return index, replace(direction, act=replace(act, seconds=None, frame=to.frame))
        if to.seconds is not None and (changed := retimed(direction, to.seconds)):
            return index, changed
    lacking = "move, wait or gesture" if to.frame is None else "move to a mark"
    raise DirectorError(f"there is no {lacking} yet to give that time to", line=line)


def amended(directions: Sequence[Direction], to: Amend, line: int | None = None) -> tuple[int, list[Direction]]:
    """The index of the direction that is meant, and what takes its place."""
    alike = [at for at, each in enumerate(directions) if (each.at, each.act) == (to.was.at, to.was.act)]
    if len(alike) > to.later:
        each = directions[index := to.place if to.place in alike and to.place is not None else alike[-1 - to.later]]
        return index, [replace(each, act=to.act, line=line or each.line, stored=False)] if to.act else []
    raise DirectorError("the direction that this corrects is no longer in the take", line=line)


def last_given(directions: Sequence[Direction]) -> int:
    """The index from which to drop in order to take back the director's last direction.

    A cut after it goes with it, as does whatever a source has given since.
    """
    own = (i for i in reversed(range(len(directions))) if not directions[i].source)
    return next((i for i in own if directions[i].act != Control("cut")), 0)


def set_of(directions: Iterable[Direction]) -> list[Direction]:
    """What a new take keeps."""
    return [each for each in directions if isinstance(each.act, SetAct) and each.at is None]


def format_for(directions: Iterable[Direction], clips: str | None = None) -> int:
    """The oldest that holds them, for the sake of older releases. Format 2 has marks' z, joined names, more clips."""
    return 2 if clips in CLIP_SETS[2:] or any(map(_needs_format_2, directions)) else 1


def _needs_format_2(direction: Direction) -> bool:
    act = direction.act
    is_new = (
        act == Control("open the scene")
        or direction.is_a_note
        or isinstance(act, Insert | Handheld | Note)
        or any(getattr(act, each, None) for each in _NEW_FIELDS)
    )
    return is_new or any(len(mark) > 2 for mark in direction.marks) or (isinstance(act, Select) and bool(act.others))


def with_format_for(script: str, added: Iterable[Direction]) -> str:
    """The script, with the format that it states raised if directions that were written into it need that."""
    if (needed := format_for(added)) == 1:
        return script
    lines = lines_of(script)
    for key, text, number in _settings(lines):
        if key == _FORMAT_KEY and _whole_number("format", key_of(text.partition("#")[0])) < needed:
            lines[number - 1] = f"#! {_FORMAT_KEY}: {needed}"
            return "\n".join(lines)
    return script


def write_header(take: Take) -> list[str]:
    settings = [
        (_FORMAT_KEY, FORMAT if take.parts else format_for(take.directions, take.clips)),
        ("seed", take.seed),
        ("clips", take.clips),
        ("first frame", take.first_frame),
    ]
    lines = [f"#! {key}: {value}" for key, value in settings if value is not None]
    lines += [f"#! part: {quote(name)} {number}{' unseen' * is_unseen}" for name, number, is_unseen in take.parts]
    return [*lines, *_cast_lines(take.casting), *write_clips(take.written)]


def check_format(script: str, file: object) -> None:
    """For what replaces a take without reading it: one in a newer format must be left as it is."""
    stated = ((_HEADER_LINE.match(line), line) for line in lines_of(script))
    read_header([line if match and key_of(match[1]) == _FORMAT_KEY else "" for match, line in stated], file)


def read_header(lines: Sequence[str], file: object) -> Take:
    """A take with the script's settings and no directions yet."""
    settings, take = _settings(lines), Take()
    # The format goes first: it explains any setting that this version does not know.
    for key, text, number in sorted(settings, key=lambda setting: setting[0] != _FORMAT_KEY):
        try:
            take = take if key in CLIP_SETTINGS else _with_setting(take, key, text)
        except DirectorError as error:
            raise DirectorError(error.cause, file, number) from None
    return replace(take, written=read_clips([each for each in settings if each[0] in CLIP_SETTINGS], file))


def line_of_clip(lines: Sequence[str], verb: str) -> int:
    return next(number for key, text, number in _settings(lines) if key == CLIP and read_heading(text)[0] == verb)


def _settings(lines: Sequence[str]) -> list[Setting]:
    return [
        (key_of(match[1]), match[2].strip()[: limits.LINE_CHARACTERS], number)
        for number, line in enumerate(lines, 1)
        if (match := _HEADER_LINE.match(line))
    ]


def _with_setting(take: Take, key: str, text: str) -> Take:
    value = key_of(text.partition("#")[0])
    if key == _FORMAT_KEY:
        if (version := _whole_number("format", value)) > FORMAT:
            raise DirectorError(f"this take is in format {version}, newer than format {FORMAT}; update Voice Director")
        return take
    if key == "seed":
        return replace(take, seed=_whole_number(key, value))
    if key == "first frame":
        if abs(frame := _whole_number(key, value, signed=True)) > limits.LAST_FRAME:
            raise DirectorError(f"the first frame must be within {limits.LAST_FRAME} of zero")
        return replace(take, first_frame=frame)
    if key == "clips":
        if value not in CLIP_SETS:
            raise DirectorError(f'clips must be {" or ".join(CLIP_SETS)}, not "{value}"')
        return replace(take, clips=value)
    if key == "cast":
        if len(take.casting) == limits.ACTORS:
            raise DirectorError(f"there are more than the limit of {limits.ACTORS} actors")
        names = list(tokens(text))
        if [token.kind for token in names] != ["quote", "quote"]:
            raise DirectorError('cast needs a role and an armature in quotes, as in "Character One" "Knight"')
        return replace(take, casting=(*take.casting, (unquote(names[0].text), unquote(names[1].text))))
    if key == "part":
        if len(take.parts) == limits.ACTORS:
            raise DirectorError(f"there are more than the limit of {limits.ACTORS} actors")
        names = list(tokens(text))
        found = _PART.fullmatch(" ".join(each.word for each in names[1:]))
        if not found or names[0].kind != "quote":
            raise DirectorError('part needs a name in quotes and a number, as in "Mother" 1')
        return replace(take, parts=(*take.parts, Part(unquote(names[0].text), int(found[1]), bool(found[2]))))
    raise DirectorError(
        f'unknown setting "{key}"; there are seed, clips, first frame, cast, part, clip, turn and shift'
    )


def _whole_number(name: str, text: str, signed: bool = False) -> int:
    if not re.fullmatch(r"-?\d{1,40}" if signed else r"\d{1,40}", text):
        raise DirectorError(f'the {name} must be a whole number{"" if signed else " from 0 up"}, not "{text}"')
    return int(text)
