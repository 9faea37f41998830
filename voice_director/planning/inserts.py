"""Where the camera goes for an insert: a close view of a thing, from beside whoever is with it."""

import numpy as np

from ..camera.lenses import spread_of
from ..camera.tuning import INSERTS
from ..direction.acts import Insert
from ..maths.curves import on_floor, placed
from ..motion.skeleton import SIDES
from ..plan.shot_setup import Cue
from ..world.level import Level
from ..world.place import Place
from ..world.scenery import Thing
from .aiming.targets import named
from .body.hands import grip_on
from .body.mixing import HEAD, clip_time, measures, sampled
from .records.props import Handling
from .scheduling.stage_state import StageState

_AZIMUTHS = np.radians([50, -50, 80, -80, 25, -25, 110, -110, 140, -140, 180, 0])


def aimed(cue: Cue, state: StageState, frame: int) -> Cue:
    """An insert is given its eye, its aim and its lens."""
    if not isinstance(cue.act, Insert):
        return cue
    around = state.around(cue.subjects[0])
    found = named(cue.act.thing, state.actors[cue.subjects[0]].body, around.level, state.props)
    if isinstance(found, Thing):
        aim, size = found.bounds.mean(axis=0), max(found.size)
    else:
        aim, size = _place_of(found, state, frame), 2.6 * found.motion.prop.radius
    people = [each.body.place_on(frame) for each in state.on_stage]
    nearest = min(people, key=lambda each: float(np.linalg.norm(aim - each)))
    level = Level.round(state.ground, np.array([aim, aim]), nearest)
    shown = max(size, INSERTS.least) / INSERTS.fill
    distance, rise = np.clip(2.2 * shown, *INSERTS.distances), INSERTS.rises[int(size > 0.7 or aim[2] - level.z > 1.3)]
    way = np.exp(1j * (np.angle(nearest.flat - on_floor(aim)) + _AZIMUTHS))
    eyes, but = on_floor(aim) + way * distance * np.cos(rise), found if isinstance(found, Thing) else None
    unfit = [
        2 * level.is_walled_off(eye, complex(on_floor(aim)), but=but) + any(_hides(each, eye, aim) for each in people)
        for eye in eyes
    ]
    eye = Place.at(eyes[np.argmin(unfit)], aim[2] + distance * np.sin(rise))
    lens = round(float(spread_of(shown / 2 / distance, state.scenery.aspect)))
    return cue._replace(marks=(tuple(eye), tuple(aim.tolist())), lens=max(lens, 18))


def _hides(person: Place, eye: complex, aim: np.ndarray) -> bool:
    return bool(abs(np.linspace(eye, on_floor(aim), 6)[:-2] - person.flat).min() < 0.3)


def _place_of(prop: Handling, state: StageState, frame: int) -> np.ndarray:
    """In the hand, as the uppermost clip that moves that arm has it."""
    holds = ((name, hold.at(frame)) for name, hold in prop.motion.holds.items())
    if (held := next(((name, int(pulls[2] < 0.5)) for name, pulls in holds if pulls[0] > 0.5), None)) is None:
        return prop.motion.place.at(frame)
    actor, frame = state.actors[held[0]], frame + state.frame_at(0.8)
    body, layers = actor.body, actor.layers(state.horizon).strips
    playing = [each for each in layers if each.start <= frame < each.end and SIDES[held[1]] + "Arm" in each.clip.joints]
    if not playing:
        return grip_on(body, frame)
    clip = playing[-1].clip
    grips = clip.body.grips(*clip.body.pose(clip.hips, clip.rotations))[:, held[1]]
    # From the head, since the clip was made standing and they may be sitting.
    reach = sampled(clip, grips - measures(clip).points[:, HEAD], clip_time(playing[-1], frame, state.fps))
    return placed(reach, body.root.at(frame) * (0, 0, 1)) + body.points(np.array([frame]))[0, HEAD]
