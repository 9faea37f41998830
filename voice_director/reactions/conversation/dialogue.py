"""VoiceXML's form interpretation: takes the first item that has no value, asks for it, and acts on the answer."""

from collections import Counter
from collections.abc import Generator, Sequence
from pathlib import Path

from ...base import limits
from ...direction.acts import Direction, Say
from ...direction.calls import Call
from ...language.grammar.grammar import Grammar
from ..elements import Element, Host
from ..world import Cue, Reactor, World
from .acting import Acting, Steps
from .expressions import Expression, Value
from .forms import Assign, Body, Clear, Document, Exit, Go, If, Item, Play, Question, Reprompt, Scope
from .options import Option
from .prompts import Prompt
from .reach import Reach, reach_around

_TIMEOUT = 5.0  # seconds
_TRIES = 3  # at one field, before the actor gives up
_APOLOGIES = {"noinput": "Sorry, I didn't hear anything.", "nomatch": "Sorry, I didn't understand that."}
_GIVING_UP = "I'm sorry I couldn't help. Goodbye."
_Leaving = Generator[None, None, Go | Exit | None]


def conversation(element: Element, host: Host, grammar: Grammar) -> Reactor:
    """Of an <xaml-v> element. Raises for a fault in any file that it can reach."""
    around = reach_around()
    reach = around or Reach()
    with reach.entered():
        document = reach.read(element, host, grammar)
    if not around:
        reach.check()
    return _Conversation(document, element.file, host, reach)


class _Conversation:
    def __init__(self, document: Document, file: Path, host: Host, reach: Reach) -> None:
        self.name, self.file, self.actor, self.done = file.name, file, host.actor, False
        self.clips = tuple(reach.clips.values())
        stock = (Cue(host.actor, Direction(Say(text))) for text in (*_APOLOGIES.values(), _GIVING_UP))
        self.lines = tuple(dict.fromkeys((*reach.lines, *stock)))
        self._reach, self._acting = reach, Acting(host, reach)
        self._document, self._form = document, document.forms[0]
        self._values = dict(reach.passed)
        self._counts = Counter[tuple[str, str]]()  # by item, of its prompts and of each event
        self._reprompts = True
        self._steps = self._play()

    @property
    def calls(self) -> tuple[Call, ...]:
        acting = self._acting
        return acting.listening.calls if acting.listening else acting.playing.calls if acting.playing else ()

    @property
    def asks(self) -> bool:
        return bool(self._acting.listening or (self._acting.playing and self._acting.playing.asks))

    def step(self, world: World) -> Sequence[Cue]:
        with self._reach.entered():
            self._acting.begin(world)
            self.done = next(self._steps, True) is True
        return self._acting.end()

    def _play(self) -> Steps:
        self._declare(self._document.scope)
        while isinstance(jump := (yield from self._fill_form()), Go):
            yield from self._finish()
            yield from self._pass_time(jump.element)
            if jump.names is not None and jump.file:
                self._values = {name: self._values.get(name) for name in jump.names or self._form.fields}
            page = self._reach.pages[jump.file] if jump.file else self._document
            if isinstance(page, Element):
                yield from self._hand_over(page)
                break
            self._document = page
            self._form = next(form for form in page.forms if jump.form in ("", form.id))
            if jump.file:
                self._declare(page.scope)
        yield from self._finish()

    def _finish(self) -> Steps:
        yield from self._acting.finish_playing()
        yield from self._acting.finish_speaking()

    def _pass_time(self, element: Element) -> Steps:
        self._reach.jumps += 1
        if self._reach.jumps > limits.IDLE_JUMPS:
            raise element.error(f"this has gone round {limits.IDLE_JUMPS} times with nothing said, done or asked")
        yield from self._acting.tick()

    def _hand_over(self, root: Element) -> Steps:
        """To a XAML file. If that is playing already it starts afresh, so that a loop does not nest ever deeper."""
        reach, path = self._reach, root.file.resolve()
        reach.again = path, self._values
        if path in (outer := reach.playing):
            while True:  # until whoever plays it drops us
                yield
        while reach.again and reach.again[0] == path:
            values, reach.again, reach.playing = reach.again[1], None, (*outer, path)
            yield from self._acting.play([root], values)
            while self._acting.playing and not reach.again:
                yield
            self._acting.playing = None
        reach.playing = outer
        while reach.again:
            yield

    def _declare(self, scope: Scope) -> None:
        for variable in scope.variables:
            self._assign(variable)

    def _assign(self, statement: Assign) -> None:
        if statement.value:
            self._values[statement.name] = self._worked(statement.value)

    def _worked(self, expression: Expression) -> Value:
        return expression.worked(self._values)

    def _holds(self, cond: Expression | None) -> bool:
        return cond is None or bool(self._worked(cond))

    def _fill_form(self) -> _Leaving:
        self._counts.clear()
        self._declare(self._form.scope)
        for each in self._form.items:
            self._values[each.name] = self._worked(each.value) if each.value else None
            if each.question:
                self._declare(each.question.scope)
        wanted, last, visited = "", "", set[str]()
        while item := self._next_item(wanted):
            if item.name in visited:
                yield from self._pass_time(item.element)
            visited.add(item.name)
            self._reprompts |= item.name != last
            if item.question:
                leaving = yield from self._ask(item, item.question)
            else:
                self._values[item.name] = True
                leaving = yield from self._run(item.body)
            wanted, last = leaving.item if isinstance(leaving, Go) else "", item.name
            if leaving and not wanted:
                self._reprompts = True
                return leaving
        return None

    def _next_item(self, wanted: str) -> Item | None:
        items = self._form.items
        unfilled = (each for each in items if self._values.get(each.name) is None and self._holds(each.cond))
        return next((each for each in items if each.name == wanted), None) or next(unfilled, None)

    def _ask(self, item: Item, question: Question) -> _Leaving:
        outcome = yield from self._collect(item, question)
        self._reprompts = True
        if isinstance(outcome, str):
            return (yield from self._handle(outcome, item, question))
        self._reach.misses.clear()
        self._values[item.name] = outcome.value
        leaving = yield from self._run(item.body)
        for filled in self._form.filled:
            is_whole = filled.any or all(self._values.get(name) is not None for name in filled.names)
            if not leaving and item.name in filled.names and is_whole:
                leaving = yield from self._run(filled.body)
        return leaving

    def _collect(self, item: Item, question: Question) -> Generator[None, None, Option | str]:
        acting, scopes = self._acting, self._scopes(question)
        prompts = self._prompts(item, question) if self._reprompts else []
        settings: list[Prompt | Scope] = [*prompts[::-1], *scopes]
        timeout = next((each.timeout for each in settings if each.timeout is not None), _TIMEOUT)
        barge_in = next((each.barge_in for each in settings if each.barge_in is not None), True)
        for prompt in prompts:
            yield from self._speak(prompt, question)
        # From here on speech is for us, and an engine has the length of the prompt to get ready.
        acting.listening = question.listening
        early = yield from acting.hear_over_line()
        outcome = (early if barge_in else None) or (yield from acting.listen(timeout, question.animation, self._values))
        acting.listening = None
        yield from acting.tick()
        return outcome

    def _prompts(self, item: Item, question: Question) -> list[Prompt]:
        self._counts[item.name, "prompt"] += 1
        due = [p for p in question.prompts if p.count <= self._counts[item.name, "prompt"] and self._holds(p.cond)]
        return [prompt for prompt in due if prompt.count == max(each.count for each in due)]

    def _scopes(self, question: Question) -> tuple[Scope, ...]:
        return question.scope, self._form.scope, self._document.scope

    def _handle(self, event: str, item: Item, question: Question) -> _Leaving:
        """An author's own handlers have the last word, unless they would go on asking for ever."""
        misses, field = self._reach.misses, (item.element.file.resolve(), item.element.line, item.name)
        self._counts[item.name, event] += 1
        misses[field] += 1
        own = [each for scope in self._scopes(question) for each in scope.handlers if event in each.events]
        due = [each for each in own if each.count <= self._counts[item.name, event] and self._holds(each.cond)]
        highest = max((each.count for each in own), default=0)
        if misses[field] >= (highest + _TRIES + 1 if own else _TRIES):
            del misses[field]
            yield from self._acting.say(_GIVING_UP)
            return Exit()
        if not due:
            yield from self._acting.say(_APOLOGIES[event])
            return None
        self._reprompts = False
        return (yield from self._run(max(due, key=lambda handler: handler.count).body, question))

    def _speak(self, prompt: Prompt, question: Question | None) -> Steps:
        if prompt.along:
            yield from self._acting.finish_speaking()
            yield from self._acting.play(prompt.along, self._values)
        answers = [option.label for option in question.listening.options] if question else []
        yield from self._acting.say(prompt.text(self._values, answers))

    def _run(self, body: Body, question: Question | None = None) -> _Leaving:
        for statement in body:
            match statement:
                case Go() | Exit():
                    return statement
                case Prompt() if self._holds(statement.cond):
                    yield from self._speak(statement, question)
                case Play():
                    yield from self._acting.finish_speaking()
                    yield from self._acting.play(statement.items, self._values)
                    if statement.awaited:
                        yield from self._acting.finish_playing()
                case If():
                    branch = next((then for cond, then in statement.branches if self._holds(cond)), ())
                    if leaving := (yield from self._run(branch, question)):
                        return leaving
                case Assign():
                    self._assign(statement)
                case Clear():
                    self._clear(statement.names or [item.name for item in self._form.items])
                case Reprompt():
                    self._reprompts = True
        return None

    def _clear(self, names: Sequence[str]) -> None:
        self._values |= dict.fromkeys(names)
        self._counts = Counter({key: count for key, count in self._counts.items() if key[0] not in names})
