"""Tells which option was said, through the padding that people put round an answer."""

from collections.abc import Sequence

from ...base import limits
from ...base.errors import DirectorError
from ...direction.calls import Call
from ...language.grammar.grammar import Grammar
from ...language.grammar.rules import Words
from ...language.grammar.spoken_names import said
from ..elements import Element
from ..world import Remark
from .options import Option

_ARTICLES = ("the", "a", "an")
# A speech engine hears only what is listed, beside the grammar's own fillers. Text may have any padding.
_BEFORE = (
    *("yes", "well", "oh", "just", "maybe", "to", "it's", "i think", "i want", "i need", "i'd like", "i would like"),
    *("i'll have", "i'll take", "i want to go to", "i'd like to go to", "i would like to go to", "go to", "take me to"),
    *("show me", "where is", "where's", "i'm looking for", "i am looking for"),
)
_AFTER = ("i think", "thank you very much")
_MOST_PADDED = 80  # ways to answer. More would take too long to make ready for an engine.
_IN_A_TEMPLATE = 20
_DENIALS = {"no", "not", "never", "don't", "dont", "can't", "won't", "wouldn't", "isn't", "except", "neither", "nor"}


class Listening:
    """`calls` are a field's answers as a speech engine listens for them."""

    def __init__(self, options: Sequence[Option], grammar: Grammar, field: Element) -> None:
        self.options, self._grammar = tuple(options), grammar
        self._phrases: dict[Words, Option] = {}
        for option in options:
            for phrase in option.phrases:
                if not 0 < len(words := self._words(phrase)) <= limits.ANSWER_WORDS:
                    raise field.error(f'the answer "{phrase[:80]}" must be from 1 to {limits.ANSWER_WORDS} words')
                self._phrases.setdefault(words, option)
        for words, option in list(self._phrases.items()):
            if words[0] in _ARTICLES and words[1:]:
                self._phrases.setdefault(words[1:], option)
            if words[-1] == "thanks":
                self._phrases.setdefault((*words[:-1], "thank", "you"), option)
        if refusal := self._phrases.get(("no", "thank", "you")):
            self._phrases.setdefault(("no",), refusal)
            self._phrases.setdefault(("no", "thanks"), refusal)
        calls = ((self._call(option), option) for option in options)
        self._called = {call.name: (call, option) for call, option in calls if call}
        self.calls = tuple(call for call, _ in self._called.values())
        try:
            grammar.only(self.calls)
        except DirectorError as error:
            raise field.error(error.cause) from None

    def option_in(self, remark: Remark) -> Option | None:
        """None if it holds none, or two, or denies the one that it holds."""
        if remark.call in self._called and not remark.text:
            return self._called[remark.call][1]
        words = self._words(remark.text[: limits.SPEECH_CHARACTERS])
        found: list[Option] = []
        refuses = False  # After "no thanks", a denial only says the same again.
        while words:
            held = (words[:count] for count in range(limits.ANSWER_WORDS, 0, -1) if words[:count] in self._phrases)
            if phrase := next(held, ()):
                found.append(self._phrases[phrase])
                refuses |= not _DENIALS.isdisjoint(phrase)
            elif words[0] in _DENIALS and not refuses and (found or words[0] != "no"):
                return None
            words = words[len(phrase) or 1 :]
        return found[0] if found and all(each.value == found[0].value for each in found) else None

    def _words(self, text: str) -> Words:
        words = said(self._grammar.spoken_book, text.lower().replace("&", " and "))
        return tuple(word for word in words if word not in self._grammar.hesitations)

    def _call(self, option: Option) -> Call | None:
        """None if earlier options have all its words."""
        phrases = [" ".join(words) for words, meant in self._phrases.items() if meant is option]
        if not phrases:
            return None
        before, articles, after = (
            f"[{'|'.join(text for text in padding if tuple(text.split()) not in self._phrases)}]".replace("[]", "")
            for padding in (_BEFORE, _ARTICLES, _AFTER)
        )
        if self._grammar.language != "en" or len(self._phrases) > _MOST_PADDED:
            before = articles = after = ""
        elif isinstance(option.value, bool) or phrases[0].split()[0] in ("yes", "no"):
            before, articles = "[well|oh]", ""
        groups = ("|".join(phrases[at : at + _IN_A_TEMPLATE]) for at in range(0, len(phrases), _IN_A_TEMPLATE))
        padded = (f"{before} {articles} ({group}) {after}".strip() for group in groups)
        return Call(f"answer {phrases[0]}", (phrases[0], *padded), points=False)
