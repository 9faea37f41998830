"""A director's sentence. Every word has to be accounted for, or nobody moves."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ...base.errors import DirectorError
from ...direction.acts import (
    HAS_SPOKEN,
    SPEAKS,
    Act,
    ActorAct,
    Amend,
    Attend,
    Control,
    Direction,
    Link,
    Mood,
    Move,
    Perform,
    Revise,
    Select,
    Stop,
    Wait,
    deed_of,
)
from ...verbs.records import verb_named
from .camera_talk import camera_talk
from .clauses import predicate, subject_of
from .context import Context, Said, words_for
from .corrections import correction, taken_back
from .lexicon import plain_forms, tables, template
from .notes import note_on_the_take
from .patterns import anywhere, at_the_end, pattern, whole, without
from .plain_text import Text, plain_text
from .restating import restatements

LONGEST = 60  # words
_MOST_TRIES = 300  # at a clause. A sentence can be split in very many ways, and a real one needs few.
_NOTHING = Said(Control("yes"))  # An idiom that only looks like a direction.


def read_sentence(words: Sequence[str], context: Context) -> list[Said] | None:
    """`words` are as the grammar has them, with "," for each pause."""
    if len(words) > LONGEST:
        return None
    text = plain_text(words, words_for(context.grammar))
    reader, plain = _Reader(text), _joined(text.words)
    said = reader.sentence(plain, context)
    if not said and why_not(words, context) != "a question":
        others = (reader.sentence(each, context) for each in restatements(plain, context))
        said = next((each for each in others if each and not any(map(goes_nowhere, each))), None)
    if anywhere("you (really|always|never|usually)").search(plain) and not is_request(words):
        return None
    said = said and _corrected(said)
    if not said or _NOTHING in said or all(isinstance(each.act, Select) for each in said):
        return None
    return said if context.is_blind or all(has_words(each, context) for each in said) else None


def _corrected(said: list[Said]) -> list[Said]:
    """As in "sit on the chair, no, the bench"."""
    kept: list[Said] = []
    for each in said:
        act = each.act
        earlier = [at for at, one in enumerate(kept) if isinstance(act, Amend) and one.act == act.was.act]
        if earlier and isinstance(act, Amend):
            kept[earlier[-1] : earlier[-1] + 1] = [kept[earlier[-1]]._replace(act=act.act)] if act.act else []
        else:
            kept.append(each)
    return kept


def has_words(said: Said, context: Context) -> bool:
    """Free wording keeps to the limits of the standard wording, in which it is stored."""
    act = said.act.act if isinstance(said.act, Amend) else said.act
    with suppress(DirectorError):
        return act is None or isinstance(act, Revise) or bool(context.grammar.wording(act, said.marks))
    return False


def goes_nowhere(said: Said) -> bool:
    """What was left out of "run for office" was no mere colour."""
    act = said.act
    return isinstance(act, Move) and not (act.has_destination(((0, 0),) * said.marks) or act.straight)


def _needs_a_partner(act: Act) -> bool:
    return isinstance(act, Perform) and verb_named(act.verb).kind == "pair"


def why_not(words: Sequence[str], context: Context) -> str | None:
    """Whether it is a question, a negation or a remark."""
    text = _opened(plain_text(words, words_for(context.grammar)).words)
    for kind in ("a question", "a remark"):
        if without(template(kind), text) is not None:
            return kind
    return "a negation" if anywhere(template("not")).search(text) else None


def is_request(words: Sequence[str]) -> bool:
    """For words with a question mark: "Anna sits down?" is a question, and "could you sit down?" is not."""
    return bool(anywhere(template("a request")).search("".join(f"{word} " for word in words)))


def after(said: Sequence[Said], context: Context) -> Context:
    return context.after_all(Direction(each.act, ((0, 0),) * each.marks) for each in said)


def _joined(words: str) -> str:
    """An "and" within "between…" or between names is "&", which no clause ends at."""
    words = re.sub(r"(between (?:\S+ ){1,4}?)and ", r"\1& ", words)
    return re.sub(r"(^|, |then |have |get |on |of )(@\d+) and (?=@\d+ (?!'s))", r"\1\2 & ", words)


def _opened(words: str) -> str:
    while (rest := without(template("opener"), words)) is not None:
        words = rest
    while (closer := at_the_end(template("closer")).search(words)) and closer.start() < closer.end():
        words = words[: closer.start()]
    return words


class _Reader:
    def __init__(self, text: Text) -> None:
        self._text = text
        self._failed: set[str] = set()
        self._tries = 0

    def sentence(self, words: str, context: Context) -> list[Said] | None:
        """The longest first clause that leaves something that can be read. A false start is dropped."""
        if words in self._failed or self._tries > _MOST_TRIES:
            return None
        link = self._link(words)
        if said := self._clause(words, context):
            return self._linked(said, link, context)
        breaks = [each for each in anywhere("(, [and] [then]|and [then]|then)").finditer(words) if each.start()]
        for each in reversed(breaks):
            first = self._clause(words[: each.start()], context)
            if first and (rest := self.sentence(words[each.start() :], after(first, context))):
                return self._linked(_chained(first, rest, after(first, context)), link, context)
        if found := self._cued(words, context) or self._restarted(words, context):
            return found
        self._failed.add(words)
        return None

    def _link(self, words: str) -> Link:
        start = pattern("[,] [and] [then]").match(words)
        return "then" if start and "then" in start[0] else "and" if start and "and" in start[0] else ""

    def _linked(self, said: list[Said], link: Link, context: Context) -> list[Said]:
        at = next((at for at, each in enumerate(said) if not isinstance(each.act, Select)), 0)
        is_linked = link and isinstance(said[at].act, ActorAct) and not at
        return [said[0]._replace(link=link), *said[1:]] if is_linked or (link == "then" and at) else said

    def _restarted(self, words: str, context: Context) -> list[Said] | None:
        """ "Turn to the, uh, turn left", and "sit, no, stand up"."""
        split = _opened(words).split()
        who = split[: 1 + (split[1:2] == [","])] if split and split[0].startswith("@") else []
        for at in range(len(split) - 1, len(who), -1):
            before, rest = "".join(f"{w} " for w in split[len(who) : at]), "".join(f"{w} " for w in (*who, *split[at:]))
            is_verb = plain_forms(split[len(who)]) and plain_forms(split[at])
            is_dropped = (
                at_the_end(template("second thoughts")).search(before)
                or (is_verb and at <= 6 + len(who) and split[at] == split[len(who)])
                or (is_verb and at <= 5 + len(who) and at_the_end(template("broken off")).search(before))
            )
            if is_dropped and not anywhere(template("not")).search(before) and (said := self.sentence(rest, context)):
                return said
        return None

    def _cued(self, words: str, context: Context) -> list[Said] | None:
        """ "When she sits, stand up", "stand up when she sits", and "wait until she sits"."""
        words = _opened(words)
        for found in anywhere(template("cue")).finditer(words):
            before, following = words[: found.start()], words[found.end() :]
            named = subject_of(before, self._text, context)
            is_first = not before or bool(named and whole("[,]", named[1]))
            ends = [each.end() for each in re.finditer(" ", following)] if is_first else [len(following)]
            if is_first and ", " in following:
                ends = [following.index(", ") + 2]
            for end in reversed(ends):
                main = before + following[end:]
                if (said := self.sentence(main, context)) and (
                    cue := self._cue(found[0], following[:end], said, context)
                ):
                    is_meanwhile = found[0].strip() in ("while", "whilst", "as")
                    if is_meanwhile and (both := self._at_once(cue, following[:end], said, context)):
                        return both
                    at = next(at for at, each in enumerate(said) if not isinstance(each.act, Select))
                    if isinstance(said[at].act, Wait):
                        return [*said[:at], said[at]._replace(act=cue), *said[at + 1 :]]
                    if isinstance(said[at].act, ActorAct) and "until" not in found[0]:
                        return [*said[:at], said[at]._replace(act=cue), said[at]._replace(link="then"), *said[at + 1 :]]
        return None

    def _at_once(self, cue: Wait, words: str, said: list[Said], context: Context) -> list[Said] | None:
        """ "While Ben sits" is his direction too, unless he has had it."""
        is_told = any(cue.until in who and deed_of(each.act) == cue.cue for each, who in context.recent)
        if is_told or cue.cue in (None, SPEAKS, HAS_SPOKEN) or not (theirs := self._clause(words, context)):
            return None
        return [*theirs, *[Said(Select.of(*context.acting))] * (not isinstance(said[0].act, Select)), *said]

    def _cue(self, word: str, words: str, said: list[Said], context: Context) -> Wait | None:
        names = [each for each in said[:1] if isinstance(each.act, Select)]
        context, words = after(names, context), re.sub(r"(, )+$", "", words)
        first, _, rest = words.partition(" ")
        if not (first.startswith("@") or first in ("he", "she", "they", "his", "her", "him")):
            return None
        who = self._text.actors[int(first[1:])] if first.startswith("@") else context.object_for(first)
        rest = without("('s|is|has|to|starts [to]|begins [to])", rest) or rest
        if who in context.acting:
            return None
        if whole(template("has spoken"), rest) or (
            whole(template("speaks"), rest) and word.split()[0] in ("after", "once")
        ):
            return Wait(until=who, cue=HAS_SPOKEN)
        if whole(template("speaks"), rest):
            return Wait(until=who, cue=SPEAKS)
        if whole(template("arrives"), rest):
            return Wait(until=who)
        theirs = replace(context, selected=(who,))
        done = predicate(rest, self._text, theirs, is_prose=False) or predicate(rest, self._text, theirs, is_prose=True)
        return Wait(until=who, cue=cue) if done and not done[1] and (cue := deed_of(done[0][-1].act)) else None

    def _clause(self, words: str, context: Context) -> list[Said] | None:
        self._tries += 1
        if self._tries > _MOST_TRIES:
            return None
        bare = without("[,] [and] [then]", words) or words
        for each in dict.fromkeys((bare, _opened(bare))):
            if found := note_on_the_take(each.replace(", ", ""), self._text, context):
                return found
        if found := correction(bare.replace(", ", ""), self._text, context):
            return found
        words = _opened(bare)
        plain = words.replace(", ", "")
        if not plain:
            return None
        if command := next((name for name, own in tables()["commands"].items() if whole(own, plain)), None):
            return [Said(Control(command))]
        if found := correction(plain, self._text, context) or camera_talk(plain, self._text, context):
            return found
        if without(template("a question"), plain) is not None:
            return None
        who, words, context = self._addressed(words, context)
        names = [Said(who if isinstance(who, Select) else Select.of(*who))] if who else []
        context, words = after(names, context), _opened(words).replace(", ", "")
        if names and (found := correction(words, self._text, context, is_named=True)):
            return [*names, *found]
        while (rest := without(template("helping verb"), words)) is not None and not predicate(
            words, self._text, context, False
        ):
            words = _opened(rest)
        if (rest := without(template("not"), words)) is not None:
            if words.startswith("never") and rest.partition(" ")[0].endswith("s"):  # It is a remark about them.
                return None
            return self._negated(rest, names, context)
        first, _, more = (rest := without("(stop|quit)", words) or "").partition(" ")
        if plain_forms(first) and (first.endswith("ing") or not more):
            return self._stopped(rest, names, context)
        if (done := predicate(words, self._text, context, is_prose=False)) is None:
            return None
        if isinstance(done[0][-1].act, Mood) and words.startswith(("looks ", "seems ", "looked ", "seemed ")):
            return None
        if (
            anywhere(template("each other")).search(words)
            and len(context.selected) < 2
            and not isinstance(done[0][-1].act, Perform)
        ):
            names = [Said(Select.of(*tuple(dict.fromkeys([*context.acting, *context.meant, *context.cast]))[:2]))]
        return [*names, *done[0]]

    def _addressed(self, words: str, context: Context) -> tuple[tuple[str, ...] | Select, str, Context]:
        """A name comes first, perhaps after "have" or "I want"; or last, after a pause."""
        for start in (without(template("causing"), words), words):
            if start and (found := subject_of(start, self._text, context)):
                who, rest, context = found
                again = (
                    subject_of(_opened(rest), self._text, after([Said(Select.of(*who))], context))
                    if isinstance(who, tuple) and _opened(rest) != rest
                    else None
                )
                return again or (who, without("to", rest) or rest, context)
        if (
            (last := re.search(r", (\S+ (?:\S+ ){0,3})$", words))
            and (found := subject_of(last[1], self._text, context))
            and not found[1]
        ):
            return found[0], words[: last.start()], found[2]
        if (
            (last := re.search(r"(?<!\S)(@\d+|everyone|everybody) $", words))
            and (done := predicate(words[: last.start()], self._text, context, False))
            and not _needs_a_partner(done[0][-1].act)
            and not predicate(words.replace(", ", ""), self._text, context, False)
        ):
            found = subject_of(last[0], self._text, context)
            return found[0] if found else (), words[: last.start()], context
        return (), words, context

    def _negated(self, words: str, names: list[Said], context: Context) -> list[Said] | None:
        """It can take a direction back, or end a look, but it starts nothing."""
        if whole("move [a muscle]", words):
            return [*names, Said(Stop())]
        if (done := predicate(words, self._text, context, is_prose=False)) is None:
            return None
        act = done[0][-1].act
        if found := taken_back(act, context):
            return [*names, *found]
        return [*names, Said(Attend("look"))] if isinstance(act, Attend) and act.how == "look" else None

    def _stopped(self, words: str, names: list[Said], context: Context) -> list[Said] | None:
        if (done := predicate(words, self._text, context, is_prose=True)) is None or done[1]:
            return None
        act = done[0][-1].act
        is_look = isinstance(act, Attend) and act.how == "look"
        return [*names, Said(Attend("look") if is_look else Stop())]


def _chained(first: list[Said], rest: list[Said], context: Context) -> list[Said]:
    """ "Anna sits and then Ben stands": Ben waits for her."""
    if not isinstance(rest[0].act, Select):
        is_bare = not rest[0].link and isinstance(rest[0].act, ActorAct) and isinstance(first[-1].act, ActorAct)
        return [*first, rest[0]._replace(link="then" if is_bare else rest[0].link or "and"), *rest[1:]]
    cue, other = deed_of(first[-1].act), context.acting[0]
    if (
        rest[0].link == "then"
        and cue
        and len(rest) > 1
        and isinstance(rest[1].act, ActorAct)
        and other not in rest[0].act.named
        and rest[0].act.named
    ):
        wait = Said(Wait(until=other, cue=HAS_SPOKEN if cue == SPEAKS else cue))
        return [*first, rest[0]._replace(link=""), wait, rest[1]._replace(link="then"), *rest[2:]]
    return [*first, *rest]
