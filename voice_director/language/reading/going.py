"""Directions to go, to turn and to look, from their complements."""

from dataclasses import replace
from typing import Any, Literal, cast

from ...direction.acts import FLOOR, HIM, Act, Attend, Curve, Move, Perform, Relation, Turn, Wait, Wander
from ...direction.nouns import kind_named
from ...verbs.verb import BACKWARDS, WALK
from .complements import Complements, Ref
from .context import Context, Said
from .lexicon import tables

_A_BIT, _A_SLIGHT_TURN = 0.4, 25  # metres, and degrees
_RELATIONS = "beside, behind, in front of, between, towards, away from, through, round"
_SIDED = ("thing", "room", "passage")
_DOORWAYS = ("entryway", "door", "doorway", "doorways", "opening", "entrance", "gate", "exit")
# A particle that is all that is said of the way, and the verb that it makes.
_BARE = {
    "out": "exit", "off": "exit", "outside": "exit", "in": "enter", "inside": "enter", "away": "move away",
    "aside": "move away", "closer": "approach", "nearer": "approach", "across": "cross",
}  # fmt: skip


def target(ref: Ref | None, context: Context) -> dict[str, Any] | None:
    """The fields of an act that is aimed at it."""
    if ref and ref.kind in ("actor", "each other"):
        return {"whom": ref.name or HIM}
    if ref and (name := context.it() if ref.kind == "it" else ref.name if ref.kind == "thing" else None):
        return {"thing": name}
    if ref and ref.kind == "body" and ref.owner and ref.owner not in ("his", "her", "their"):
        return {"whom": ref.owner}
    return None


def go(
    gait: str, given: Complements, context: Context, is_slight: bool, is_plain: bool, is_prose: bool
) -> list[Said] | None:
    """A verb that `is_plain`, such as "move", says nothing without a place or a way."""
    if any(each.kind in ("body", "thing", "it") for each in given.objects):  # "Runs his eye", "moves the chair".
        return None
    if "degrees" in given.amounts:
        return turn(given, context, is_slight, is_prose) if is_plain and "forward" not in given.ways else None
    steps = given.amounts.pop("steps", None)
    move = Move(gait, steps=max(round(steps), 1) if steps else None, seconds=given.amounts.pop("seconds", None))
    if metres := given.amounts.pop("metres", None) or (is_slight and not steps and _A_BIT):
        move = replace(move, metres=max(metres, 0.1), seconds=None)
    if given.storey:
        given.particle("back", "on", "up", "down")
        move, given.storey = Move(gait, storey=given.storey), None  # type: ignore[arg-type]
        return [Said(move), *(_to_a_place(Move(gait), given, context, is_prose) or ())]
    if given.ref("across", "passage"):
        given.ways.append("forward")
    has_place = bool(given.places)
    if not is_prose:
        _way_as_side(given)
    if found := _to_a_place(move, given, context, is_prose):
        given.particle("over", "on", "up", "down", "back", "across", "along", "round", "in", "out", "off", "away")
        given.ways = [each for each in given.ways if each != "forward"]
        return found
    return None if has_place and not is_prose else _some_way(move, given, is_plain, is_prose)


def _way_as_side(given: Complements) -> None:
    """ "North to the door" is to the door that is north."""
    ways = [each for each in given.ways if each in ("left", "right") or f"to the {each}" in tables()["sides"]]
    if len(ways) == len(given.places) == 1 and not given.amounts and (ref := given.places[0][1]).kind in _SIDED:
        side = f"on your {ways[0]}" if ways[0] in ("left", "right") else f"to the {ways[0]}"
        if not (ref.side or " " in ref.name or given.places[0][0] in ("past", "between")):
            named = ref._replace(name=f"{ref.name} {side}") if ref.kind == "thing" else ref._replace(side=side)
            given.places, given.ways = [(given.places[0][0], named)], [e for e in given.ways if e != ways[0]]


def _to_a_place(move: Move, given: Complements, context: Context, is_prose: bool) -> list[Said] | None:
    plain, is_measured = Move(move.gait, seconds=move.seconds), bool(move.steps or move.metres)
    if given.ref("to, on", "here"):
        return [Said(plain, marks=1)]
    if given.ref("through, across", "room") and not given.places:
        return [Said(Perform("cross"))]
    if given.ref("to, into, towards, in, at", "middle"):
        return [Said(replace(plain, way="centre stage"))]
    is_next_door = any(each.side or each.name == "room" for _, each in given.places) and not is_prose
    rooms = "out of, into, in, on, by, from, through" + ", to" * is_next_door
    if "away" in given.particles or any(word == "away from" for word, _ in given.places):
        given.places = [
            (word, ref._replace(kind="thing") if ref.name == "house" else ref) for word, ref in given.places
        ]
    door = given.place(rooms, "room", "passage") or next(
        (each for each in given.places if each[0] in ("through", "out of", "into", "in") and _is_doorway(each[1])), None
    )
    if door and door[1].kind != "thing":
        door = next((each for each in given.places if _is_doorway(each[1])), door)
    if door and (door[1].kind == "thing" or not any(each[1].kind in ("thing", "actor") for each in given.places)):
        given.places = [each for each in given.places if each != door and each[1].kind not in ("room", "passage")]
        if side := door[1].side:
            return [Said(replace(plain, relation="through", thing=f"doorway {side}"))]
        comes = given.particle("in") or door[0] == "in" or (door[0] == "into" and door[1].name in ("room", "house"))
        thing = door[1].name if door[1].kind == "thing" else None
        if door[0] == "through" and thing and not (comes or is_prose or "out" in given.particles):
            return [Said(replace(plain, relation="through", thing=thing))]
        return [
            Said(Perform("enter" if comes else "exit", thing=thing if thing and kind_named(thing) == "door" else None))
        ]
    if given.particles & {"in", "out", "off"} and (is_prose or any(_is_doorway(each[1]) for each in given.places)):
        return None
    if given.ref("to, towards", "camera"):
        return [Said(replace(move, way="camera"))]
    if (aim := target(given.ref("past", "actor", "thing", "it"), context)) is not None:
        return [Said(Perform("pass by", **aim))]
    if found := given.place(_RELATIONS + ", from" * ("away" in given.particles), "actor", "thing", "it", "each other"):
        relation, aim = (
            cast(Relation, found[0].replace("from", "away from") if found[0] == "from" else found[0]),
            target(found[1], context),
        )
        second = target(given.ref("and"), context) if relation == "between" else {}
        if aim is None or second is None or second.get("whom") == HIM:
            return None
        if is_measured and relation in ("beside", "behind", "in front of", "between"):
            return None
        if relation == "towards" and not is_measured:
            return [Said(replace(plain, **aim))]
        others: dict[str, Any] = {"other": second.get("whom"), "other_thing": second.get("thing")}
        base = move if relation in ("towards", "away from") else Move(move.gait)
        return [Said(replace(base, relation=relation, **aim, **others))]
    if (ref := given.ref("to, into, for, at, by, on", "actor", "thing", "it", "each other")) and ref.name != FLOOR:
        closer = given.particle("closer", "nearer")
        if (aim := target(ref, context)) is not None and (is_measured or closer):
            return [Said(replace(move, relation="towards", **aim) if is_measured else Perform("approach", **aim))]
        return None if aim is None else [Said(replace(plain, **aim))]
    if is_prose and given.ref("to", "place"):
        return [Said(Perform("cross"))]
    if given.ref("round", "room"):
        return [Said(Wander())]
    return [Said(Perform("exit"))] if is_prose and given.ref("to", "room", "passage") else None


def _is_doorway(ref: Ref) -> bool:
    return ref.kind == "thing" and any(word in _DOORWAYS for word in ref.name.split())


def _some_way(move: Move, given: Complements, is_plain: bool, is_prose: bool) -> list[Said] | None:
    is_measured = bool(move.steps or move.metres)
    given.particle("on", "over", "along", *["down"] * is_measured)
    way = given.way() or ("back" if "back" in given.particles and (is_measured or move.gait == BACKWARDS) else None)
    if way == "back" or (move.gait == BACKWARDS and not way):
        given.particle("back", "up", "off", "away")
        return [Said(replace(move, gait=BACKWARDS, steps=move.steps or (None if move.metres or move.seconds else 2)))]
    if way and not (is_prose and given.particles & {"in", "out", "off"}):
        given.particle("up", "down", "away", "off", "across", "back")
        if way == "forward":
            return [Said(replace(move, straight=not is_measured, steps=move.steps or (3 if is_prose else None)))]
        return [Said(replace(move, way=way))]
    if is_measured and given.particle("closer", "nearer", "in"):
        return [Said(replace(move, relation="towards", whom=HIM))]
    if is_measured and given.particle("away", "off"):
        return [Said(replace(move, relation="away from", whom=HIM))]
    if verb := next((verb for word, verb in _BARE.items() if word in given.particles), None):
        given.particle(*_BARE, "back")
        door = given.ref("by, at, through, from", "thing") if verb in ("enter", "exit") else None
        return [Said(Perform(verb, thing=door.name if door and kind_named(door.name) == "door" else None))]
    if given.particle("back"):
        return [Said(Perform("return"))]
    if given.particle("round", "about"):
        return [Said(Wander(seconds=move.seconds))]
    if is_measured or is_prose:
        given.particle("up")
        return [Said(move if is_measured else replace(move, steps=3))]
    return None if is_plain or (move.gait == WALK and given.unread) else [Said(move)]


def turn(given: Complements, context: Context, is_slight: bool, is_prose: bool) -> list[Said] | None:
    degrees = given.amounts.pop("degrees", None) or given.amounts.pop("number", None)
    given.object("self")
    if given.objects:  # To turn a page is no turn.
        return None
    if found := _aimed("face", given, context, "to, towards, at, on"):
        given.particle("back", "round", "over")
        return found
    is_round, way, is_more = given.particle("round", "about", "back"), given.way(), given.is_more
    if way in ("left", "right"):
        degrees = degrees or (180 if is_round else _A_SLIGHT_TURN if is_slight else 90)
        return [Said(Turn(way, degrees))] if 1 <= degrees <= 360 else None
    if way and way != "back":
        is_square = not degrees or not degrees % (45 if len(way) > 5 else 90)  # "Ninety degrees west" ends there.
        return [Said(Attend("face", way="downstage" if way == "forward" else way))] if is_square else None
    if given.particle("away", "aside") or given.ref("away from, from", "actor", "thing"):
        return [Said(Perform("turn away"))]
    if degrees in (180, 360) or (not degrees and (is_round or way)):
        return [Said(Turn("left", degrees or 180))]
    if degrees and is_more and (turns := [d.act for d, _ in context.recent if isinstance(d.act, Turn)]):
        return [Said(Turn(turns[-1].side, degrees))]
    return [Said(Attend("face", whom=HIM))] if is_prose else None


def veer(given: Complements) -> list[Said] | None:
    way = given.way()
    return [Said(Curve(way))] if way in ("left", "right") else None


def attend(
    how: Literal["face", "look", "point"], given: Complements, context: Context, is_prose: bool
) -> list[Said] | None:
    seconds, said = given.amounts.pop("seconds", None), _attend(how, given, context, is_prose)
    if not (said and seconds):
        return said
    back = [Said(Attend("look"), "then")] if how == "look" and isinstance(said[0].act, Attend) else []
    return [*said, Said(Wait(seconds=seconds), "then"), *back]


def _attend(
    how: Literal["face", "look", "point"], given: Complements, context: Context, is_prose: bool
) -> list[Said] | None:
    if found := _aimed(how, given, context, "at, to, towards, on, into, in, out of, through, round, past, behind"):
        given.particle("up", "down", "over", "back", "round", "out", "across", "in")
        given.ways = [each for each in given.ways if each != "forward"]
        return found
    if way := given.way():
        given.particle("off", "over", "out")
        if way == "forward":
            return [Said(Attend("look") if how == "look" else Attend(how, way="downstage" if how == "face" else way))]
        return [Said(Attend(how, way=way))]
    looks = {"up": "look up", "down": "look down", "away": "look away", "round": "look around", "about": "look around"}
    if how == "look" and (verb := next((looks[each] for each in looks if each in given.particles), None)):
        given.particle(*looks)
        given.ref("from, away from")
        return [Said(Perform(verb))]
    if how == "look" and given.ref("round", "room"):
        return [Said(Perform("look around"))]
    if given.particle("back"):
        return [Said(Attend(how, way="back"))]
    if given.particle("out", "outside", "in") and how == "look":
        return [
            Said(
                Attend(how, thing=context.it() or "window")
                if not is_prose or context.it()
                else Attend(how, way="forward")
            )
        ]
    return (
        [Said(Attend(how, way="forward") if how == "point" or given.places else Attend(how, whom=HIM))]
        if is_prose
        else None
    )


def _aimed(
    how: Literal["face", "look", "point"], given: Complements, context: Context, prepositions: str
) -> list[Said] | None:
    kinds = "actor", "thing", "it", "each other", "camera", "here", "body"
    if (ref := given.object(*kinds[:5]) or given.ref(prepositions, *kinds)) is None:
        return None
    act: Act | None = Attend(how, way="camera") if ref.kind == "camera" else None
    if ref.name == FLOOR and how == "look":
        act = Perform("look down")
    elif (aim := {} if ref.kind == "here" else target(ref, context)) is not None:
        act = Attend(how, **aim)
    return [Said(act, marks=int(ref.kind == "here"))] if act else None
