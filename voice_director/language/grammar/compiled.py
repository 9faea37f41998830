"""What can be said. One automaton serves the script reader and the speech engines, so they cannot disagree."""

from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import pairwise

from ...base import limits
from ...base.errors import DirectorError
from ...direction.acts import TO_THE_LISTENER, Act, Called, Control, Direction, Perform, Say, Select
from ...direction.calls import Call
from ...direction.take import Take
from ...direction.tokens import QUOTED, name_words, tokens
from .addressing import as_meant
from .automaton import Automaton, Node
from .call_rules import with_calls
from .chain import Chain, Expand, Reading
from .manners import spoken_manners, takes_an_adverb
from .own_phrases import Macros
from .phrase import Phrase
from .rules import ACTORS, THINGS, VERBS, Rulebook, Words
from .spoken_names import SceneNames, said, with_names
from .wording import candidate_wordings

State = frozenset[Node]
_WHILE_ASKED = ("cut", "stop listening", "start listening")


@lru_cache(maxsize=32)
def _extended(base: "Grammar", calls: tuple[Call, ...], verbs: tuple[str, ...], actors: tuple[str, ...]) -> "Grammar":
    names = replace(base._names, verbs=(*base._names.verbs, *verbs), actors=(*base._names.actors, *actors))
    book = base.spoken_book
    if verbs:
        clips = with_names(book, names, base.book.built_in_verbs()).lists[VERBS]
        book = replace(book, lists={**book.lists, VERBS: clips})
    if actors:
        cast = with_names(book, replace(names, actors=actors), base.book.built_in_verbs()).lists[ACTORS]
        book = replace(book, lists={**book.lists, ACTORS: cast})
    standard = None if base.standard is base else base.standard.extended(calls, verbs, actors)
    return Grammar(with_calls(book, base.book, calls), names, standard, (*base.calls, *calls))


@lru_cache(maxsize=32)
def _only(base: "Grammar", calls: tuple[Call, ...]) -> "Grammar":
    book = with_calls(replace(base.spoken_book, rules=(), links={}), base.book, calls)
    kept = [rule for rule in base.spoken_book.rules if rule.slots.get("command") in _WHILE_ASKED]
    standard = None if base.standard is base else base.standard.only(calls)
    return Grammar(replace(book, rules=(*book.rules, *kept)), SceneNames(), standard, calls)


class Grammar:
    """States walk a whole utterance of lower-case spoken words: directions, with their links and fillers.

    `spoken_book` is what can be said. `standard` is plain English with no alias or phrase of the user's, in which
    takes are written, and `book` is its rules.
    """

    def __init__(
        self, book: Rulebook, names: SceneNames, standard: "Grammar | None" = None, calls: tuple[Call, ...] = ()
    ) -> None:
        self.calls = calls
        self.standard: Grammar = standard or self
        self.book: Rulebook = standard.book if standard else book
        self.spoken_book, self._names = book, names
        self.language, self.hesitations = book.language, book.hesitations
        self.automaton = Automaton(book)
        self.macros = Macros(book, self.book, lambda words, pauses, expand: self.chain(words, pauses, expand).phrases())
        self._before_link, after_link, self._closed = Node(), Node(), Node()
        for node, fillers in (
            (self._before_link, book.openers),
            (after_link, book.openers),
            (self._closed, book.closers),
        ):
            for words in fillers:
                node.add(words).skip_to(node)
        self._before_adverb = Node()
        for words in spoken_manners() if book.has_adverbs and book.links else ():
            self._before_adverb.add(words).skip_to(self._closed)
        for sentences in book.links.values():
            for words in sentences:
                self._before_link.add(words).skip_to(after_link)
        self._before_link.skip_to(self.automaton.start)
        after_link.skip_to(self.automaton.start)
        # A take says the same few things again and again, and is read whole after each edit.
        self.readings = lru_cache(maxsize=4096)(self._readings)
        # By a line and the time above it, and then by its number.
        self.stored_lines: dict[tuple[str, float | None], dict[int, list[Direction]]] = {}
        self._steps: dict[tuple[State, bool], dict[str, State]] = {}
        self._states: dict[State, State] = {}
        self._sayable = dict.fromkeys((self._before_link, after_link, self._closed), True)
        self._goes_on: dict[State, bool] = {}
        # These come first, so that the sentences from which an engine learns what is likely begin as most do.
        self._plainest = {word for example in book.rules[0].examples[:1] for word in example.split()[:1]}
        self.start = self._state([self._before_link])
        self.direction_start = self._state([self.automaton.start])  # past any filler or link

    def extended(self, calls: Sequence[Call] = (), verbs: Sequence[str] = (), actors: Sequence[str] = ()) -> "Grammar":
        """With more phrases, clips and actors. None takes a phrase away. A bad template raises, with no file."""
        new_calls = tuple(call for call in dict.fromkeys(calls) if call not in self.calls)
        new_verbs = tuple(sorted(set(verbs).difference(self._names.verbs)))
        new_actors = tuple(sorted(set(actors).difference(self.actors)))
        return _extended(self, new_calls, new_verbs, new_actors) if new_calls or new_verbs or new_actors else self

    def for_take(self, take: Take) -> "Grammar":
        """With the clips and the parts of its header."""
        return self.extended(verbs=take.verbs, actors=[each.name for each in take.parts])

    def only(self, calls: Sequence[Call]) -> "Grammar":
        """For answers, which take no marks: nothing else can be said but "cut", and "stop" or "start listening"."""
        return _only(self, tuple(replace(call, points=False) for call in dict.fromkeys(calls)))

    def after(self, state: State, word: str) -> State | None:
        return self._step(state).get(word)

    def next_words(self, state: State) -> Collection[str]:
        return self._step(state).keys()

    def steps_within(self, state: State) -> Mapping[str, State]:
        """The next words of the direction under way, and where each leads."""
        return self._step(state, chained=False)

    def is_complete(self, state: State) -> bool:
        return self._has_ended(state) or self.opens_line(state)

    def can_go_on(self, state: State) -> bool:
        """Whether more words could make the direction under way a different one, as they cannot with "undo"."""
        if state not in self._goes_on:
            self._goes_on[state] = not self._has_ended(state) or self._can_change(state)
        return self._goes_on[state]

    def opens_line(self, state: State) -> bool:
        """Whether free speech follows, as it does after "say"."""
        return any(map(_opens_line, state))

    @property
    def actors(self) -> list[str]:
        return [choice.value for choice in self.book.lists[ACTORS].choices]

    @property
    def things(self) -> tuple[str, ...]:
        return self._names.things

    def dot_in_name(self, before: str, after: str) -> bool | None:
        """Whether a name of the scene has a dot between those words; None if none has the two in a row."""
        return self._word_pairs.get((before, after))

    @cached_property
    def _word_pairs(self) -> dict[tuple[str, str], bool]:
        names = self._names
        every = (*names.actors, *names.things, *names.verbs, *(alias for _, alias in names.aliases))
        found = {pair: False for name in every for pair in pairwise(name_words(name))}
        parts = ([words for piece in name.split(".") if (words := name_words(piece))] for name in every)
        return found | {(one[-1], other[0]): True for each in parts for one, other in pairwise(each)}

    @cached_property
    def spoken_names(self) -> dict[str, Words]:
        """The words for each of the scene's names. It has none if they would mean something else."""
        lists = self.spoken_book.lists
        forms = {kind: {each.value: each.spoken for each in lists[kind].choices} for kind in (ACTORS, VERBS, THINGS)}
        found: dict[str, Words] = {}
        for name in self._names.things:
            found[name] = next((words for words in forms[THINGS][name] if self.hesitations.isdisjoint(words)), ())
        for name in self._names.verbs:
            found[name] = (
                self._meaning_only(Perform(name), forms[VERBS][name]) if name in forms[VERBS] else said(self.book, name)
            )
        return found | {
            name: self._meaning_only(Select(name), forms[ACTORS].get(name, ())) for name in self._names.actors
        }

    @cached_property
    def vocabulary(self) -> set[str]:
        words = set(self.hesitations)
        ahead = [*self.start, self._closed, self._before_adverb]
        seen = set(ahead)
        while ahead:
            node = ahead.pop()
            sayable = {word: target for word, target in node.spoken.items() if self._can_be_finished(target)}
            words.update(sayable)
            fresh = {*sayable.values(), *(target for target, _ in node.skips)} - seen
            seen |= fresh
            ahead += fresh
        return words

    def parse_spoken(self, words: Sequence[str]) -> list[Phrase] | None:
        """The directions in an utterance, or None if it is not one. A closing "say" is a `Say` with no text."""
        places = [index for index, word in enumerate(words) if word not in self.hesitations]
        meant = [words[index] for index in places]
        for ending in ([], [QUOTED]):
            if phrases := Chain(self.spoken_book, self.automaton, meant + ending, None, self.macros.expand).phrases():
                places += places[-1:]
                return [replace(p, first_word=places[p.first_word], last_word=places[p.last_word]) for p in phrases]
        return None

    def wording(self, act: Act, marked: int = 0) -> str:
        """The standard wording, without marks, time or recording. It always reads back as the same act.

        `marked` is whether it has marks or, for a call, how many.
        """
        if isinstance(act, Control) and act in TO_THE_LISTENER:
            return act.command
        if isinstance(act, Select) and act.others:
            joiner = min((" ".join(words) for words in self.book.links["and"]), key=len)
            return f" {joiner} ".join(self.wording(Select(name)) for name in act.named)
        act = replace(act, recording=None) if isinstance(act, Say) else act
        for text in candidate_wordings(self.book, act, marked):
            if all([p.act for p in each.parse_typed(text) if not p.link] == [act] for each in {self, self.standard}):
                return text
        if isinstance(act, Called):  # Its words may be a direction's too, and no take has to read them back.
            return next(candidate_wordings(self.book, act, marked), act.name)
        raise DirectorError(f"the grammar has no words for {act}")

    def parse_typed(self, text: str) -> list[Phrase]:
        """The directions in bare words, figures and quotes, or none if it is anything else."""
        if len(text) > limits.LINE_CHARACTERS:
            return []
        try:
            pieces = list(tokens(text))
        except DirectorError:
            return []
        if len(pieces) > limits.SENTENCE_WORDS or any(each.kind not in ("word", "number", "quote") for each in pieces):
            return []
        words = tuple(token.word for token in pieces if token.word not in self.hesitations)
        return as_meant([phrase for reading in self.readings(words, frozenset()) for phrase in reading.phrases])

    def chain(self, words: Sequence[str], pauses: Container[int], expand: Expand | None = None) -> Chain:
        """Of typed words, which may be standard English whatever the language."""
        chain = Chain(self.spoken_book, self.automaton, words, pauses, expand or self.macros.expand)
        return chain if self.standard is self or chain.readings() else self.standard.chain(words, pauses)

    def _readings(self, words: Words, pauses: frozenset[int]) -> tuple[Reading, ...]:
        return tuple(self.chain(words, pauses).readings())

    def _meaning_only(self, act: Act, forms: Sequence[Words]) -> Words:
        for words in forms:
            heard = [phrase.act for phrase in self.parse_spoken(words) or ()]
            if heard in ([], [act]) and self.hesitations.isdisjoint(words):
                return words
        return ()

    def _has_ended(self, state: State) -> bool:
        return self._closed in state or any(node.ends for node in state)

    def _can_change(self, state: State) -> bool:
        ended = {node.ends for node in state}
        ahead = [target for node in state - self.start for target in node.spoken.values()]
        seen = {self._closed}
        while ahead:
            node = ahead.pop()
            if node not in seen and self._can_be_finished(node):
                seen.add(node)
                if node.ends not in {None, *ended} or _opens_line(node) or any(slots for _, slots in node.skips):
                    return True
                ahead += [*node.spoken.values(), *(target for target, _ in node.skips)]
        return self.opens_line(state)

    def _step(self, state: State, chained: bool = True) -> dict[str, State]:
        if (state, chained) not in self._steps:
            goes_on = chained and self._has_ended(state)
            targets: dict[str, list[Node]] = {}
            # The "now" of "right now" ends a filler, and does not close a turn.
            taken = {
                word for node in state - self.start for word in node.spoken if self._ends_opener(node.spoken[word])
            }
            is_mannered = any(node.ends and takes_an_adverb(node.ends.act) for node in state)
            onward = {*self.start, self._closed, *[self._before_adverb] * is_mannered}
            for node in state | onward if goes_on else state:
                for word, target in node.spoken.items():
                    if self._can_be_finished(target) and (node in state or word not in taken):
                        targets.setdefault(word, []).append(target)
            in_order = sorted(targets, key=lambda word: (word not in self._plainest, word))
            self._steps[state, chained] = {word: self._state(targets[word]) for word in in_order}
            if chained:
                self._steps[state, chained] |= dict.fromkeys(sorted(self.hesitations), state)
        return self._steps[state, chained]

    def _ends_opener(self, node: Node) -> bool:
        return any(target is self._before_link for target, _ in node.skips)

    def _state(self, nodes: list[Node]) -> State:
        reached = (node for near in nodes for node, _ in self.automaton.closure(near))
        state = frozenset(node for node in reached if node.spoken or node.ends or node.gap)
        return self._states.setdefault(state, state)

    def _can_be_finished(self, node: Node) -> bool:
        """An engine must never be led to where only typing, or an empty list, could go on."""
        if node not in self._sayable:
            onward = [*node.spoken.values(), *(target for target, _ in node.skips)]
            self._sayable[node] = bool(node.ends) or _opens_line(node) or any(map(self._can_be_finished, onward))
        return self._sayable[node]


def _opens_line(node: Node) -> bool:
    return node.gap is not None and node.gap.values.free == "line"
