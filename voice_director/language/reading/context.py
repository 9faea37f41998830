"""What has been said so far, which gives "she", "it", "tighter" and "slower" their meaning."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Any, NamedTuple, get_args

from ...direction.acts import (
    FLOOR,
    HIM,
    Act,
    ActorAct,
    Amend,
    CameraAct,
    Control,
    Direction,
    Insert,
    Link,
    PlaceActor,
    PlaceProp,
    Select,
    SharedShot,
    Size,
)
from ...direction.nouns import fit, kind_named, known_nouns, noun_of
from ...direction.revising.sheet import Sheet
from ...direction.tokens import name_words
from ..grammar.compiled import Grammar
from ..grammar.rules import ACTORS, THINGS
from .lexicon import is_known, listed

_REMEMBERED = 12
_SEXES = {"he": "m", "him": "m", "his": "m", "she": "f", "her": "f"}


class Said(NamedTuple):
    act: Act
    link: Link = ""
    marks: int = 0


@dataclass(frozen=True)
class Context:
    grammar: Grammar
    selected: tuple[str, ...] = ()  # none, until somebody is named
    meant: tuple[str, ...] = ()  # actors, the latest first
    things: tuple[str, ...] = ()  # likewise
    recent: tuple[tuple[Direction, tuple[str, ...]], ...] = ()  # the latest last, each with its actors
    size: Size = "long"
    framed: str | None = None
    placed: frozenset[str] = frozenset()
    sexes: Mapping[str, str] = field(default_factory=dict)  # that pronouns have shown
    present: tuple[str, ...] = ()  # in a screenplay's scene, where the grammar has the whole film's parts
    focus: tuple[Direction, int] | None = None  # the beat that has been gone to, with its index
    sheet: Sheet = field(default_factory=Sheet)
    playhead: float = 0
    is_noting: bool = False  # The playhead is within what has been staged.
    is_blind: bool = False  # The take is not known, so a correction is only recognised as one.

    @classmethod
    def of(cls, grammar: Grammar, take: Sequence[Direction]) -> "Context":
        """At the end of a take. Of its early part, only the props and the last name matter."""
        early, late = take[: -4 * _REMEMBERED], take[-4 * _REMEMBERED :]
        names = [each for each in early if isinstance(each.act, Select)][-1:]
        return cls(grammar).after_all([*(each for each in early if isinstance(each.act, PlaceProp)), *names, *late])

    def at(self, sheet: Sheet, playhead: float, focus: int | None) -> "Context":
        """Within the take, "that" is the beat that was gone to, and "tighter" and "him" go by the shot."""
        shot, beat = sheet.shot_at(playhead), sheet.beat(focus)
        self = replace(self, sheet=sheet, playhead=playhead)
        if shot and playhead < max((each.end for each in sheet.beats), default=0) and len(sheet.shots) > 1:
            self = self.in_shot(shot.number)
        if beat is None:
            return self
        recent = (*self.recent, (beat.direction, beat.actors))
        return replace(self, focus=(beat.direction, beat.place), recent=recent, meant=_first(beat.actors, self.meant))

    def in_shot(self, number: str) -> "Context":
        if (shot := next((each for each in self.sheet.shots if each.number == number), None)) is None:
            return self
        framed = shot.subjects[0] if len(shot.subjects) == 1 else None
        meant = _first((each for each in shot.subjects if each in self.grammar.actors), self.meant)
        return replace(self, size=get_args(Size)[shot.size], framed=framed, meant=meant, is_noting=True)

    def after_all(self, directions: Iterable[Direction]) -> "Context":
        for direction in directions:
            self = self.after(direction)
        return self

    def after(self, direction: Direction) -> "Context":
        act = direction.act
        if isinstance(act, Select):
            selected = act.named or self.cast[: None if act.everyone else 2]
            return replace(self, selected=selected, meant=_first(act.named, self.meant))
        if isinstance(act, Amend):
            kept = [(replace(d, act=act.act) if d is act.was and act.act else d, who) for d, who in self.recent]
            recent = tuple(each for each in kept if each[0] is not act.was)
            return replace(self, recent=recent, things=_first([getattr(act.act, "thing", None)], self.things))
        if isinstance(act, PlaceProp):
            return replace(self, placed=self.placed | {act.prop})
        if isinstance(act, PlaceActor):
            return replace(self, meant=_first(self.meant, [act.actor]))
        if not isinstance(act, ActorAct | CameraAct):
            undone = act == Control("undo")
            return replace(self, recent=self.recent[:-1] if undone else (*self.recent[-_REMEMBERED:], (direction, ())))
        others = [getattr(act, each, None) for each in ("whom", "on", "until")]
        things = [getattr(act, each, None) for each in ("item", "thing")]
        # A mark, or a prop that is not named, leaves "it" to mean whatever is nearest.
        things_now = (
            () if direction.marks or (not any(things) and getattr(act, "verb", "") == "pick up") else self.things
        )
        after = replace(
            self,
            meant=_first(others, self.meant),
            things=_first([each for each in things if each != FLOOR], things_now),
            recent=(*self.recent[-_REMEMBERED:], (direction, self.selected)),
        )
        if not isinstance(act, CameraAct):
            return after
        usual: Size | None = "medium" if isinstance(act, SharedShot) else "close" if isinstance(act, Insert) else None
        size = getattr(act, "size", None) or ("long" if getattr(act, "kind", "") == "group" else usual) or self.size
        return replace(after, size=size, framed=getattr(act, "on", None) or self.framed)

    def amending(self, direction: Direction, act: Act | None) -> list[Said]:
        """One of the recent directions."""
        if self.focus and direction is self.focus[0]:
            return [Said(Amend(direction, act, place=self.focus[1]))]
        alike = [each for each, _ in self.recent if (each.at, each.act) == (direction.at, direction.act)]
        return [Said(Amend(direction, act, [each is direction for each in reversed(alike)].index(True)))]

    def last(self, kinds: Any, is_own: bool = False) -> tuple[Direction | None, tuple[str, ...]]:
        """The latest direction of some kinds, and its actors. It `is_own` if it has to be of those selected."""
        found = (each for each in reversed(self.recent) if isinstance(each[0].act, kinds))
        return next((each for each in found if not is_own or each[1] == self.selected), (None, ()))

    @property
    def cast(self) -> tuple[str, ...]:
        """Those of the scene, and those who have been named; with two at least."""
        if self.present:
            return self.present
        book = self.grammar.book
        own = [each for each in self.grammar.actors if each not in book.built_in_actors]
        named = list(dict.fromkeys([*own, *sorted(self.meant, key=self.grammar.actors.index)]))
        first = [] if own else book.built_in_actors[:1]
        found = list(dict.fromkeys([*first, *named]))
        return tuple(found if len(found) > 1 else dict.fromkeys([*found, book.built_in_actors[1]]))

    @property
    def acting(self) -> tuple[str, ...]:
        return self.selected or self.cast[:1]

    def object_for(self, pronoun: str) -> str:
        """Whoever else was last meant; failing that HIM, the nearest."""
        others = [each for each in self.fitting(pronoun, self.meant) if each not in self.acting]
        if not others and pronoun in _SEXES:
            others = [each for each in self.cast if self.sex_of(each) == _SEXES[pronoun] and each not in self.acting]
            others = others * (len(others) == 1)
        # A numbered role may be played by a named rig, and then the two could be one.
        is_mixed = others and len({each in self.grammar.book.built_in_actors for each in (others[0], *self.acting)}) > 1
        return others[0] if others and not is_mixed and (self.selected or self.sex_of(self.acting[0])) else HIM

    def subject_for(self, pronoun: str) -> str | None:
        """Whoever was last meant, of those that it can be."""
        fitting = self.fitting(pronoun, (*self.meant, *self.acting, *self.cast))
        known = [each for each in fitting if self.sex_of(each) == _SEXES.get(pronoun, "")]
        return next(iter(fitting if fitting[:1] == [*self.meant[:1]] or not known else known), None)

    def knowing(self, pronoun: str, actor: str) -> "Context":
        is_news = pronoun in _SEXES and actor != HIM and not self.sex_of(actor)
        return replace(self, sexes={**self.sexes, actor: _SEXES[pronoun]}) if is_news else self

    def sex_of(self, actor: str) -> str | None:
        return self.sexes.get(actor) or sex_by_name(actor)

    def it(self, is_prop: bool = False) -> str | None:
        kinds = ("prop", None) if is_prop else ()
        return next(
            (each for each in self.things[: 3 if is_prop else 1] if not kinds or kind_named(each) in kinds), None
        )

    def has_thing(self, words: str) -> bool:
        """In the scene."""
        return any(fit(words, name) > 1 for name in (*self.grammar.things, *self.placed))

    def count(self, words: str) -> int:
        return sum(fit(words, name) > 1 for name in (*self.grammar.things, *self.placed))

    def is_thing(self, words: str) -> bool:
        last = words.rpartition(" ")[2]
        is_listed = {last, last.removesuffix("s"), last.removesuffix("es")} & (listed("things") | known_nouns())
        return bool(is_listed) or (noun_of(words) is not None and last.isdigit()) or self.has_thing(words)

    def fitting(self, pronoun: str, actors: Iterable[str]) -> list[str]:
        return [
            each
            for each in dict.fromkeys(actors)
            if self.sex_of(each) in (None, _SEXES.get(pronoun, self.sex_of(each)))
        ]


@lru_cache(maxsize=5)
def words_for(grammar: Grammar, kind: str = ACTORS) -> dict[tuple[str, ...], str]:
    """What each actor or thing is called. "Mrs. Linde" is also "Linde", if nobody else is."""
    choices = grammar.spoken_book.lists[kind].choices
    found = {words: each.value for each in reversed(choices) for words in (*each.spoken, *each.typed) if words}
    for words, value in list(found.items()) if kind != THINGS else ():
        if len(words) == 2 and words[0] in listed("titles") and sum(each[-1] == words[1] for each in found) == 1:
            found[words[1:]] = value
    return found


@lru_cache(maxsize=1024)
def sex_by_name(name: str) -> str | None:
    signs = (sex for word in name_words(name) for sex, names in (("f", "women"), ("m", "men")) if word in listed(names))
    if (
        (sex := next(signs, None))
        or name.startswith("Character ")
        or not (words := name_words(name))
        or is_known(words[0])
    ):
        return sex
    return {"male": "m", "female": "f"}.get(_first_names().get_gender(words[0]).removeprefix("mostly_"))


@cache
def _first_names() -> Any:
    from gender_guesser.detector import Detector

    return Detector(case_sensitive=False)


def _first(new: Iterable[str | None], old: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*(each for each in new if each and each != HIM), *old]))[:_REMEMBERED]
