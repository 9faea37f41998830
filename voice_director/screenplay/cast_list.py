"""Who is in a screenplay: those who speak, and those whom an action line has doing something."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from ..base import limits
from ..base.errors import DirectorError
from ..direction.nouns import known_nouns
from ..language.reading.lexicon import is_known, listed, plain_forms
from .files.document import Screenplay

_NAME = r"(?:(?:M[rs]s?|MRS?|MS|D[rR])\.? )?[A-ZÀ-Þ][\w'’-]+(?: (?:[A-ZÀ-Þ][\w'’-]+|#?\d\b)){0,2}"
_NAMES = rf"{_NAME}(?:(?:, | and (?:afterwards )?){_NAME}){{0,4}}"
_THEN = r"(?: \w+ly| both| all| then| now)? (?:(?:is|are|has) )?"
_DOER = re.compile(
    rf"(?<![\w'’])({_NAMES})(?: \([^)]{{1,60}}\))?(?:{_THEN}([a-z]+)|, [^.!?]{{1,160}}?,{_THEN}([a-z]+s)\b)"
)
_OBJECT = re.compile(
    r"\b(?:to|at|with|from|towards?|by|beside|behind) ((?:MRS?\.? )?[A-Z]{3,}(?: [A-Z]{3,})?)\b(?!['’])"
)
_ROLE = re.compile(r"\b(?:[Aa]n?|[Tt]he) ([a-z]+) ([a-z]+s)\b")
_ENTRANT = re.compile(rf"\b(?:Enter|Re-enter|Exit) (?:the )?({_NAMES})")
# Weather and machines do these too, so they show a person only where the name is plainly one.
_OF_ANYTHING = (
    "fall rise open close stop light hit sink shake move drift flash fill be get start appear break blow turn roll"
)


def parts_in(screenplay: Screenplay, file: object) -> list[str]:
    """In order of appearance, as a name is written: "Mrs. Linde"."""
    passages = [each for scene in screenplay.scenes for each in scene.passages]
    speakers = {_key(each.text): part_named(each.text) for each in reversed(passages) if each.kind == "cue"}
    found: dict[str, str] = {}
    for passage in passages:
        names = [passage.text] if passage.kind == "cue" else []
        names += _named_in(" ".join(passage.text.split())) if passage.kind in ("action", "parenthetical") else []
        for name in names:
            if _key(name) in speakers or not _is_another_name(name, speakers):
                found.setdefault(_key(name), speakers.get(_key(name)) or part_named(name))
        if len(found) > limits.PARTS:
            raise DirectorError(f"there are more than the limit of {limits.PARTS} parts", file, passage.line)
    return list(dict.fromkeys(found.values()))


def _is_another_name(name: str, speakers: Iterable[str]) -> bool:
    """ "Nora" is Nora Helmer, and "Kristine" is Christine. One in capitals is being introduced, so is no slip."""
    own = {*_key(name).split()} - listed("titles")
    for theirs in ({*each.split()} - listed("titles") for each in speakers):
        if "s" not in own - theirs and own and theirs and (own <= theirs or theirs <= own):
            return True
        if not name.isupper() and "s" not in own and any(get_close_matches(each, theirs, 1, 0.8) for each in own):
            return True
    return False


def part_named(cue: str) -> str:
    words = re.sub(r"(?i)^the ", "", cue).replace("’", "'").split()
    name = " ".join(
        word.title() if word.isupper() and re.search("[AEIOUYÀ-Þ]|^(MRS?|MS|DR)\\b", word) else word for word in words
    )
    return name.replace("'S", "'s").encode()[:48].decode(errors="ignore") or "Somebody"  # Blender's names are short.


def _key(name: str) -> str:
    return " ".join(re.findall(r"\w+", part_named(name).casefold()))


def _named_in(text: str) -> Iterator[str]:
    for found in _ENTRANT.finditer(text):
        yield from filter(None, map(_person, _split(found[1])))
    yield from filter(None, (_person(each[1]) for each in _OBJECT.finditer(text) if not is_known(_key(each[1]))))
    yield from (each[1].title() for each in _ROLE.finditer(text) if each[1] in listed("roles") and plain_forms(each[2]))
    for found in _DOER.finditer(text):
        names, verbs = _split(found[1]), plain_forms(word := found[2] or found[3])
        is_a_deed = verbs and (word not in verbs or len(names) > 1)
        opens = not text[: found.start()].strip() or re.search(
            r"([.!?:;,]|\b(as|and|but|while|when)) $", text[: found.start()], re.I
        )
        for name in filter(None, map(_person, names if is_a_deed else [])):
            is_plainly_one = name.isupper() or not {*_key(name).split()}.isdisjoint(listed("women") | listed("men"))
            is_plainly_one |= _key(name) in listed("roles") or bool(
                opens and re.match(" (his|her) ", text[found.end() :])
            )
            if is_plainly_one or (opens and not {*verbs} & {*_OF_ANYTHING.split()} and not is_known(_key(name))):
                yield name


def _split(names: str) -> list[str]:
    return re.split(r", | and (?:afterwards )?", names)


def _person(name: str) -> str | None:
    """Without any word that only begins its sentence."""
    words = name.split()
    while words and _key(words[0]) in listed("function") | listed("no names"):
        del words[0]
    last = _key(words[-1]) if words else ""
    things = known_nouns() | listed("things") | listed("rooms") | listed("body") | listed("camera") | listed("no names")
    is_person = words and not {last, last.removesuffix("s")} & things and not re.search(r"['’]s$|ly$|ing$", words[-1])
    is_named = last in listed("women") | listed("men") or (words and words[-1].isupper() and last.endswith("ly"))
    return " ".join(words) if is_person or is_named else None
