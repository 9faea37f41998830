"""Elements to items, with every import written out."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...base import limits
from ...base.typed_text import key_of
from ...direction.acts import Direction, Move, Perform, Say, Select
from ...direction.tokens import quote
from ...direction.written_clip import HIPS
from ...language.grammar.grammar import Grammar
from ...maths import rotation
from ...motion.library.library import Library
from ...verbs.records import gives_way, takes_a_seat, verb_named
from ..elements import Element
from ..world import Cue
from . import attributes, commands, hanim, interpolators
from .items import ENDLESS, Bridge, Curve, Group, Item, Keyed, Plugged, Timing, Told
from .sources import Sources

NODE_SECONDS, TRANSITION_SECONDS = 1.0, 0.5  # where nothing says
HEADER = ("version", "take", "seed", "clips", "firstFrame")
_TAGS = {
    "AnimItem": (*HEADER, "clip", "selectedAt"),
    "AnimImport": ("src",),
    "AnimNode": ("target",),
    "AnimHigh": (),
    "AnimTransition": (),
    "AnimPlugin": ("type", "name"),
    "XAML": HEADER,
}
_BARE_NAME = re.compile(r"[^./\\]+(\.bvh)?", re.IGNORECASE)
_OWN_ATTRIBUTES = {tag.lower(): (*attributes.COMMON, *own) for tag, own in _TAGS.items()}
# The paper's "listen" goes on for as long as an answer does: the head tilts, and dips once.
_LISTENING = Curve(
    "vc4",
    True,
    np.array([0, 0.2, 0.5, 0.62, 0.74, 1]),
    rotation.about(
        rotation.unit(np.array([[1, 0, 1.3]] * 3 + [[1, 0, 0.6]] + [[1, 0, 1.3]] * 2)), [0, 0.16, 0.16, 0.26, 0.16, 0.1]
    ),
)
_LISTENING_SECONDS = 2.5

Body = Group | Keyed | Told | Bridge | Plugged


@dataclass(frozen=True)
class Context:
    """What an element takes from those round it."""

    actor: str
    name: str = "motion"  # the nearest DEF
    span: float | None = None  # the time that the parent gives, on its own clock
    origin: float | None = 0  # when the parent starts, if that is known and its clock is the script's
    above: tuple[Element, ...] = ()


class Reader:
    """`plug` makes the body for an AnimPlugin's content."""

    def __init__(
        self, sources: Sources, grammar: Grammar, library: Library, plug: Callable[[Element, Context], Plugged]
    ) -> None:
        self._sources, self.grammar, self._library, self._plug = sources, grammar, library, plug
        self.notes: dict[str, None] = {}
        self.lines: dict[Cue, None] = {}
        self._count = 0
        # By the id of an element, which imports may bring round thousands of times. The script keeps each alive.
        self._timings: dict[int, Timing] = {}
        self._curves: dict[int, tuple[tuple[Curve, ...], float | None]] = {}
        self._chains: dict[tuple[int, str], list[Told]] = {}

    def item(self, element: Element, context: Context) -> Item:
        self._count += 1
        if self._count > limits.XAML_ITEMS:
            raise element.error(f"with its imports written out, this is more than the limit of {self._count - 1} items")
        if len(context.above) >= limits.XAML_DEPTH:
            raise element.error(f"items and imports are nested deeper than the limit of {limits.XAML_DEPTH}")
        if element.tag == "xaml-v":
            return Item(element, self._plug(element, replace(context, above=(*context.above, element))))
        if id(element) not in self._timings:
            check_element(element)
            self._timings[id(element)] = attributes.timing(element)
        timing = self._timings[id(element)]
        if timing.absolute and context.origin is not None:
            end = None if timing.end is None else max(timing.end - context.origin, 0)
            timing = replace(timing, start=max(timing.start - context.origin, 0), end=end, absolute=False)
        return Item(element, self._body(element, self._inside(element, timing, context)), timing)

    def _inside(self, element: Element, timing: Timing, context: Context) -> Context:
        span = timing.cycle
        if span is None and timing.end is not None:
            span = timing.end - timing.start
        elif span is None and context.span and context.span > timing.start and timing.loops != ENDLESS:
            span = (context.span - timing.start) / (timing.loops or 1)
        steady = timing.speed == 1 and not timing.cycle and timing.loops in (None, 1) and not timing.absolute
        return Context(
            actor_of(element, self.grammar) or context.actor,
            element.attributes.get("def", context.name),
            span,
            context.origin + timing.start if steady and context.origin is not None else None,
            (*context.above, element),
        )

    def _body(self, element: Element, context: Context) -> Body:
        if "use" in element.attributes and "src" not in element.attributes:
            _check_empty(element)
            return self._borrowed(self._sources.defined(element.attributes["use"], element.file, element), context)
        match element.tag:
            case "animimport":
                return self._imported(element, context)
            case "animnode":
                return self._keyed(element, context)
            case "animhigh":
                _check_empty(element, but_text=True)
                return self._told(element, context, lambda: commands.directions_in(element, self.grammar))
            case "animplugin":
                if len(element.children) != 1 or element.text.strip():
                    raise element.error(f"{element.named} must hold one element, such as <xaml-v>")
                return self._plug(element.children[0], context)
            case "animtransition" if not element.children:
                _check_empty(element)
                own = attributes.timing(element)
                return Bridge(own.cycle or TRANSITION_SECONDS)
        return self._group(element, context)

    def _group(self, element: Element, context: Context) -> Group:
        if words := element.text.strip():
            raise element.error(f'{element.named} has the loose words "{words[:40]}"; put a direction in <AnimHigh>')
        bridged = element.tag == "animtransition"
        in_turn = bridged or attributes.in_turn(element)
        elements = [each for each in element.children if each.tag != "cast" and "clip" not in each.attributes]
        if len(elements) < len(element.children) and context.above[1:]:
            raise element.error("<Cast> and clips belong in the outermost item of the script that is played")
        children: list[Item] = []
        for each in elements:
            inner = replace(context, span=None) if in_turn and elements[1:] else context
            child = self.item(each, replace(inner, origin=None) if in_turn and children else inner)
            if bridged and children:
                children.append(Item(element, Bridge(TRANSITION_SECONDS)))
            if in_turn and children and (joined := _approach(children[-1], child)):
                children[-1] = joined
            else:
                children.append(child)
        return Group(tuple(children), in_turn)

    def _borrowed(self, target: Element, context: Context) -> Group:
        if id(target) in (ids := list(map(id, context.above))):
            first = ids.index(id(target))
            steps = [each for each in context.above[first:] if each.tag == "animimport" or "use" in each.attributes]
            way = " -> ".join([*(f"{each.file.name} line {each.line}" for each in steps), target.file.name])
            raise context.above[-1].error(f"this import makes a cycle: {way}")
        return Group((self.item(target, context),))

    def _imported(self, element: Element, context: Context) -> Body:
        _check_empty(element)
        if not (source := element.attributes.get("src", "").strip()):
            raise element.error(f'{element.named} needs a clip or a file, as in src="Walk"')
        address, _, part = source.partition("#")
        part = part or element.attributes.get("use", "")
        if not address:
            return self._borrowed(self._sources.defined(part, element.file, element), context)
        self._sources.find(address, element)
        if _BARE_NAME.fullmatch(address):
            directions = None if part else commands.library_directions(address, self.grammar, self._library)
            # The author's own definitions and files come before a verb that gives way.
            if directions and not (gives_way(key_of(address)) and key_of(address) not in self._library.taught):
                return self._told(element, context, lambda: directions)
            if not part and key_of(address) in self._sources.definitions(element.file):
                return self._borrowed(self._sources.defined(address, element.file, element), context)
            if not self._sources.find(address := f"{address}.xaml", element).is_file():
                if key_of(source) == "listen":
                    return Keyed(context.actor, "listen", (_LISTENING,), _LISTENING_SECONDS)
                if directions:
                    return self._told(element, context, lambda: directions)
                if self._library.has(key_of(source)):
                    raise element.error(f'"{source}" plays only as part of a direction; write one in <AnimHigh>')
                hint = attributes.suggestion(source, self._library.verbs)
                raise element.error(f'the library has no clip "{source}" to play, and there is no {address}{hint}')
        root = self._sources.read(address, element)
        if "take" in root.attributes:
            raise element.error(f"{address} is an exported take, which plays only by itself")
        return self._borrowed(self._sources.defined(part, root.file, element) if part else root, context)

    def _keyed(self, element: Element, context: Context) -> Keyed:
        if id(element) not in self._curves:
            self._curves[id(element)] = interpolators.curves_of(element)
        curves, seconds = self._curves[id(element)]
        if curves[0].joint in hanim.PASSED_OVER:
            note = element.error(f"actors have no joint for {curves[0].joint}, so it is passed over.")
            self.notes[str(note)], curves = None, ()
        if curves and hanim.OURS[curves[0].joint] != HIPS and not all(curve.turns for curve in curves):
            note = element.error(
                f"only HumanoidRoot can change its position, so that of {curves[0].joint} is passed over."
            )
            self.notes[str(note)], curves = None, tuple(curve for curve in curves if curve.turns)
        return Keyed(context.actor, context.name, curves, seconds or context.span or NODE_SECONDS)

    def _told(self, element: Element, context: Context, read: Callable[[], tuple[Direction, ...]]) -> Body:
        if (key := (id(element), context.actor)) not in self._chains:
            # A direction has a line but no file, so one from another file goes by the line that brought it in.
            line = [each for each in (element, *context.above) if each.file == self._sources.script or each is element][
                -1
            ].line
            directions = [replace(with_recording(each, element, self._sources), line=line) for each in read()]
            self._chains[key] = commands.chains(directions, context.actor, self.grammar, self._library)
        chains = self._chains[key]
        for told in chains:
            if commands.SEVERAL not in told.actor:
                self.lines |= {Cue(told.actor, each): None for each in told.directions if isinstance(each.act, Say)}
        return chains[0] if len(chains) == 1 else Group(tuple(Item(element, told) for told in chains), in_turn=True)


def check_element(element: Element) -> None:
    if element.tag in interpolators.TAGS:
        raise element.error(f'{element.named} must be inside an <AnimNode target="…">')
    if element.tag not in _OWN_ATTRIBUTES:
        hint = attributes.suggestion(element.tag, _TAGS) or f"; there are {', '.join(list(_TAGS)[:-1])}"
        raise element.error(f"unknown tag {element.named}{hint}")
    attributes.check_attributes(element, _OWN_ATTRIBUTES[element.tag])


def actor_of(element: Element, grammar: Grammar) -> str | None:
    if (typed := element.attributes.get("actor")) is None:
        return None
    if typed in grammar.actors:
        return typed
    for words in (quote(typed), typed):
        for phrase in grammar.parse_typed(words):
            if isinstance(phrase.act, Select):
                return commands.who_is(phrase.act)
    raise element.error(f'there is no actor "{typed}"{attributes.suggestion(typed, grammar.actors)}')


def with_recording(direction: Direction, element: Element, sources: Sources) -> Direction:
    act = direction.act
    if not isinstance(act, Say) or not act.recording:
        return direction
    path = sources.find(act.recording.replace("%", "%25"), element)
    if not path.is_file():
        raise element.error(f"the recording {act.recording} does not exist")
    return replace(direction, act=replace(act, recording=str(path.absolute())))


def _check_empty(element: Element, but_text: bool = False) -> None:
    for child in element.children:
        raise child.error(f"{child.named} cannot be inside {element.named}, which is to be closed before it")
    if (words := element.text.strip()) and not but_text:
        raise element.error(f'{element.named} has the loose words "{words[:40]}"; put a direction in <AnimHigh>')


def _approach(first: Item, second: Item) -> Item | None:
    """As one chain, a walk to a chair or a prop ends where sitting or reaching can begin."""
    going, doing = first.body, second.body
    if not (isinstance(going, Told) and isinstance(doing, Told) and first.timing == second.timing == Timing()):
        return None
    next_up, *rest = doing.directions
    verb = verb_named(next_up.act.verb if isinstance(next_up.act, Perform) else "")
    handles = verb.kind == "reach" or takes_a_seat(verb)
    if handles and going.actor == doing.actor and going.seconds is None and isinstance(going.directions[-1].act, Move):
        return replace(first, body=Told(going.actor, (*going.directions, replace(next_up, link="then"), *rest), None))
    return None
