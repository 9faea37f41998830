"""What is typed, or worded by a button: a phrase, a script, or the answer to a question."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import bpy

from ...base.errors import DirectorError
from ...direction.acts import Amend, Called, Cast, Control, Direction, Revise, Say, Select, TakeNumber
from ...direction.awaiting_marks import Request
from ...language.grammar.grammar import Grammar
from ...language.grammar.phrase import Phrase
from ...language.reading.context import Context
from ...language.reading.offers import Unread, answer_in
from ...language.script import parse_script, unfinished
from ...stage import ALIAS
from ...stage.data.recordings import located, taken_in
from .. import viewports, voicing
from ..directing.performing import give_script
from ..directing.scene_recorder import take_stock
from ..state import companions, preferences
from ..state.status import status
from ..take.open_take import open_take
from ..take.said_so_far import context_now
from . import choices, microphone
from .pair_clicks import click_pairing, reported
from .spoken_grammar import spoken_grammar

_YES = Control("yes")


def give_typed(scene: bpy.types.Scene, text: str) -> None:
    """One phrase or chain follows the mode, as if spoken. Anything longer, or with a time, is a script."""
    if voicing.is_busy():
        return voicing.afterwards(partial(_later, scene.name, partial(_read, text=text)))
    _read(scene, text)


def _later(name: str, go_on: Callable[[bpy.types.Scene], None]) -> None:
    if scene := bpy.data.scenes.get(name):
        with reported():
            go_on(scene)
        if click_pairing().wants_pointer:
            microphone.follow_pointer()


def give_choice(scene: bpy.types.Scene, index: int) -> None:
    doubted, wording = status().doubted, choices.choose(index)
    give_typed(scene, wording)
    status().chosen = doubted, wording


def _read(scene: bpy.types.Scene, text: str, may_recall: bool = True) -> None:
    answer = 0 if text.strip(" .").lower() == "yes" else answer_in(text.lower().strip(" .").split())
    if answer == "remember":
        return choices.remember()
    if answer is not None and status().choices:
        return give_choice(scene, answer)
    status().begin(" ".join(text.split()))
    take_stock(scene)
    if _taken_as_answer(scene, text):
        return None
    with open_take().glanced_at(scene):
        grammar = _grammar_for(scene, text)
        context = context_now(scene, grammar)
    match [phrase.act for phrase in grammar.parse_typed(text)]:
        case [Control("yes")]:
            return microphone.answer(scene, yes=True)
        case [Control("stop listening" | "start listening" as command)]:
            return microphone.set_asleep(command == "stop listening")
    if viewports.window_of(scene) and (phrases := unfinished(text, grammar, context)):
        return _ask_for_the_rest(scene, phrases)
    try:
        directions = parse_script(text, grammar, context=context).directions
    except DirectorError as error:
        if isinstance(error, Unread) and "\n" not in text.strip():
            if (meant := choices.remembered(error)) and may_recall:
                return _read(scene, meant, may_recall=False)
            choices.offer(error)
        raise DirectorError(error.cause, line=error.line if "\n" in text.strip() else None) from None
    folder = Path(bpy.path.abspath("//"))
    directions = tuple(taken_in(each, folder, preferences.lines_folder()) for each in directions)
    unvoiced = any(isinstance(each.act, Say) and not each.act.recording for each in directions)
    if unvoiced and viewports.window_of(scene):
        to_come = [located(each, preferences.lines_folder()) for each in directions]
        if readings := voicing.dubbing_for(open_take().production(scene)).readings(to_come):
            give = partial(_give, directions=directions)
            return voicing.when_spoken(readings, partial(_later, scene.name, give))
    _give(scene, directions)


def _give(scene: bpy.types.Scene, directions: Sequence[Direction]) -> None:
    chains = [each for each in directions if not each.link and not isinstance(each.act, Select)]
    only_commands = all(isinstance(each.act, Cast | Control | TakeNumber) for each in directions)
    corrects = any(isinstance(each.act, Amend | Revise) for each in directions)
    if any(each.at is not None for each in directions) or (len(chains) > 1 and not (only_commands or corrects)):
        click_pairing().pointing.cancel()
        return give_script(scene, directions)
    for direction in directions:
        if click_pairing().pointing.ask(Request(direction, 0, time.monotonic())):
            click_pairing().pointing.drawing = False
            click_pairing().pump(scene, raising=True)


def _ask_for_the_rest(scene: bpy.types.Scene, phrases: list[Phrase]) -> None:
    click_pairing().pointing.cancel()
    for phrase in phrases:
        if isinstance(phrase.act, Say) and not phrase.act.text:
            microphone.record_line()
        else:
            click_pairing().pointing.requests.append(
                Request(Direction(phrase.act, link=phrase.link), phrase.marks, time.monotonic())
            )
    click_pairing().pump(scene, raising=True)


def _grammar_for(scene: bpy.types.Scene, text: str) -> Grammar:
    """Whatever can be said can be typed."""
    has_own_words = preferences.language() or preferences.phrases_file() or any(ALIAS in each for each in scene.objects)
    grammar = spoken_grammar().now(scene) if has_own_words else open_take().grammar(scene)
    # A wider grammar takes some tenths of a second to build, and most directions have no need of it.
    return grammar if _is_understood(text, grammar) else grammar.extended(companions.get().calls())


def _is_understood(text: str, grammar: Grammar) -> bool:
    with suppress(DirectorError):
        return bool(unfinished(text, grammar) or parse_script(text, grammar, context=Context(grammar)))
    return False


def _taken_as_answer(scene: bpy.types.Scene, text: str) -> bool:
    """While a question is asked, directions can still be typed. Any other words are a wrong answer."""
    companion, words = companions.present(), text.strip().rstrip(".!?")
    if companion.answers is None:
        return False
    for phrase in open_take().grammar(scene).only(companion.answers).parse_typed(words):
        if isinstance(phrase.act, Called):
            companion.called(scene, Direction(phrase.act))
            return True
    grammar = _grammar_for(scene, text)
    if _is_understood(text, grammar) and [each.act for each in grammar.parse_typed(words)] != [_YES]:
        return False
    companion.misheard(text)
    return True
