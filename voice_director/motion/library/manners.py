"""A gait, a hop or the idle played in a manner: retimed, re-posed above the hips, and with its legs fitted again."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...maths import curves, rotation
from ...maths.rotation import IDENTITY, X, Y, Z
from ...verbs.postures import STANDING
from ...verbs.records import all_verbs, posture_graph
from .. import feet, legs
from ..cleaning import upper_body
from ..clip import Clip
from ..feet import LIFT, PITCH, ROLL, YAW
from ..skeleton import INDEX, SIDES
from ..world_motion import FEET, SHINS, THIGHS, Performance
from .manner_styles import Arm, Style

_RATE = 60  # samples a second
_LEFT_RIGHT = np.array([1, -1])
_SPINE = {"Spine": 0.25, "Spine1": 0.35, "Spine2": 0.4}  # each joint's share of a bend
_HIPS_BACK = 0.0022  # metres for each degree that the trunk leans, to stay over the feet
_STANDING_REACH = 0.022  # how far the idle's hips may be from the origin


def takes_a_manner(clip: Clip) -> bool:
    hops = (name for verb in all_verbs().values() if verb.hops for name in (verb.clip, verb.travelling_clip))
    is_upright = clip.hips[:, 2].mean() > 0.7 * clip.body.leg_length
    return (clip.kind == "gait" and is_upright) or is_idle(clip) or clip.verb in hops


def is_idle(clip: Clip) -> bool:
    return clip.verb == posture_graph().postures[STANDING].clip


def in_manner(plain: Clip, manner: str, styles: Mapping[str, Style]) -> Clip:
    style = _style_for(plain, styles)
    clip, soles = _retimed(plain, style)
    rhythm = _rhythm(clip, soles, style)
    turns = _upper_body(clip, style, rhythm)
    stepped = _stepped(clip, soles, style)
    tilt = rotation.multiply(rotation.about(Y, stepped[..., ROLL]), rotation.about(X, stepped[..., PITCH]))
    turns[:, FEET] = rotation.multiply(rotation.about(Z, stepped[..., YAW]), tilt)
    knees = rotation.about(Z, 0.6 * np.tile(stepped[..., YAW] - soles[..., YAW], 2))  # They follow the toes.
    turns[:, THIGHS + SHINS] = rotation.multiply(knees, turns[:, THIGHS + SHINS])
    rate = (len(turns) - 1) / clip.duration
    posed = Performance(clip.body, rate, _hips(clip, style, rhythm), turns, feet.ankles_of(clip.body, stepped))
    posed = _fitted(posed, clip)
    rotations, hips = posed.rotations(), posed.hips
    if clip.loops:
        rotations[-1], hips[-1] = rotations[0], hips[0]
    return replace(clip, rotations=rotations, hips=hips, root=clip.root * [1, style.stride, 1], manner=manner)


@dataclass(frozen=True)
class _Rhythm:
    """Waves with a value for each sample, between -1 and 1."""

    side: np.ndarray  # 1 with the weight on the left
    reach: np.ndarray  # 1 with the right foot ahead
    landing: np.ndarray  # 1 just after either foot lands
    hurt: np.ndarray  # from 0, to 1 as the weight leaves the right foot


def _style_for(clip: Clip, styles: Mapping[str, Style]) -> Style:
    if clip.kind == "gait":
        return styles["walking" if clip.contacts.any(axis=1).mean() > 0.9 else "running"]
    # The idle and hops keep their footprints and their timing, so that a change of manner needs no step.
    style = styles["standing" if is_idle(clip) else "hopping"]
    limp = replace(style.limp, hurry=0, stiff=0, drag=0)
    return replace(style, tempo=1, stride=1, bounce=1, lift=1, foot_roll=1, step=0, width=0, limp=limp)


def _retimed(plain: Clip, style: Style) -> tuple[Clip, np.ndarray]:
    """The plain clip at the manner's tempo, and its soles in root space."""
    duration, last = plain.duration / style.tempo, len(plain.hips) - 1
    count = last * max(round(duration * _RATE / last), 1) if plain.kind == "gait" else last
    steady = np.linspace(0, 1, count + 1)
    share = steady - style.limp.hurry * np.sin(2 * np.pi * steady) / (2 * np.pi)
    at = (share * last).round(9)
    soles = feet.soles_of(plain.body, *plain.body.pose(plain.hips, plain.rotations))
    contacts = curves.sample(plain.contacts.astype(float), at) > 0.999
    rotations, hips = rotation.unit(_cubic(rotation.continuous(plain.rotations), at)), _cubic(plain.hips, at)
    soles = np.where(contacts[..., None], curves.sample(soles, at), _cubic(soles, at))
    soles[..., LIFT] = np.maximum(soles[..., LIFT], 0)
    # The root stays steady, so a limping body surges ahead of it and falls behind.
    surge = (share - steady) * plain.root[-1, 1]
    soles[..., feet.Y] += surge[:, None]
    hips[:, 1] += surge * style.stride
    root = curves.sample(plain.root, steady * last)
    return replace(plain, duration=duration, rotations=rotations, hips=hips, root=root, contacts=contacts), soles


def _cubic(cycle: np.ndarray, at: np.ndarray) -> np.ndarray:
    """A cycle between its samples, without the corners of `curves.sample`."""
    before = np.minimum(at.astype(int), len(cycle) - 2)
    u = (at - before).reshape(-1, *[1] * (cycle.ndim - 1))
    padded = np.concatenate([cycle[-2:-1] - cycle[-1:] + cycle[:1], cycle, cycle[1:2] - cycle[:1] + cycle[-1:]])
    a, b, c, d = (padded[before + step] for step in range(4))
    return b + u * (c - a + u * (2 * a - 5 * b + 4 * c - d + u * (3 * (b - c) + d - a))) / 2


def _rhythm(clip: Clip, soles: np.ndarray, style: Style) -> _Rhythm:
    angle = np.linspace(0, 2 * np.pi, len(soles))
    if clip.kind == "gait":
        spread = (soles[:-1, 0, feet.Y] - soles[:-1, 1, feet.Y]) @ np.exp(1j * angle[:-1])
        hurt = ((1 + np.cos(angle - 1.35 * np.pi)) / 2) ** 2
        return _Rhythm(np.cos(angle), np.cos(angle - np.angle(spread)), -np.cos(2 * angle - 0.7), hurt)
    if clip.kind == "once" or not style.beats:
        return _Rhythm(0 * angle, 0 * angle, 0 * angle, np.ones_like(angle))
    angle *= max(round(style.beats * clip.duration), 1)
    return _Rhythm(np.sin(angle), np.sin(angle), np.cos(2 * angle), np.ones_like(angle))


def _stepped(clip: Clip, plain: np.ndarray, style: Style) -> np.ndarray:
    soles, limp, size = plain.copy(), style.limp, _size(clip)
    supple = np.array([1, 1 - limp.stiff])
    arc = _swing_arcs(clip.contacts) if clip.kind == "gait" else np.zeros(2)
    middle = plain[..., feet.Y].mean()
    soles[..., feet.Y] = middle + (plain[..., feet.Y] - middle) * style.stride + np.array([0, limp.drag * size])
    # A leg that will not bend swings round instead.
    soles[..., feet.X] += _LEFT_RIGHT * (style.width + 0.09 * (1 - supple) * arc) * size
    soles[..., LIFT] = plain[..., LIFT] * style.lift * supple + (style.step + 0.012 * (1 - supple)) * size * arc
    soles[..., PITCH] *= style.foot_roll * (1 + supple) / 2
    soles[..., PITCH] += np.radians([style.tiptoe, style.tiptoe + limp.heel]) + 2 * style.step * arc
    soles[:, 1, YAW] -= np.radians(limp.splay)
    return soles


def _swing_arcs(contacts: np.ndarray) -> np.ndarray:
    """(samples, 2): rises from 0 to 1 and falls again through each swing of a gait."""
    period = len(contacts) - 1
    lifted = np.tile(~contacts[:-1], (3, 1))
    arcs = np.zeros(lifted.shape)
    for foot in (0, 1):
        for span in curves.spans(lifted[:, foot]):
            length = span.stop - span.start
            arcs[span, foot] = np.sin(np.linspace(0, np.pi, length + 2)[1:-1]) ** 2 * min(4 * length / period, 1) ** 2
    return arcs[period : 2 * period + 1]


def _hips(clip: Clip, style: Style, rhythm: _Rhythm) -> np.ndarray:
    x, y, z = clip.hips.T.copy()
    size = _size(clip)
    # A bigger bounce goes lower, not higher, as the legs are no longer.
    level = z.max() if style.bounce > 1 else z.mean()
    z = level + (z - level) * style.bounce
    z -= (style.crouch + style.bob * (1 + rhythm.landing) + style.limp.dip * rhythm.hurt) * size
    x += (style.sway * rhythm.side + 0.003 * style.limp.list * rhythm.hurt) * size
    y += _HIPS_BACK * (style.lean + style.spine / 2) * size
    if is_idle(clip):
        middle = np.array([x.mean(), y.mean()])
        about = np.stack([x, y], axis=1) - middle
        about *= min(1, 0.5 * _STANDING_REACH / max(np.linalg.norm(about, axis=1).max(), 1e-9))
        middle *= min(1, 0.5 * _STANDING_REACH / max(float(np.linalg.norm(middle)), 1e-9))
        x, y = (middle + about).T
    return np.stack([x, y, z], axis=1)


def _upper_body(clip: Clip, style: Style, rhythm: _Rhythm) -> np.ndarray:
    """Every joint's turn in root space. The legs' are as they were."""
    plain = clip.body.pose(clip.hips, clip.rotations)[1]
    turns, limp = plain.copy(), style.limp

    def bend(joint: str, forward: np.ndarray | float, left: np.ndarray | float, twist: np.ndarray | float) -> None:
        tilt = rotation.multiply(_about(Y, left), _about(X, forward))
        turns[:, INDEX[joint]] = rotation.multiply(rotation.multiply(_about(Z, twist), tilt), plain[:, INDEX[joint]])

    lean = style.lean + 0.3 * limp.lurch * rhythm.hurt
    bend("Hips", lean, limp.hike * (1 - 0.4 * rhythm.hurt), 0)
    curve = style.spine + style.heave * rhythm.landing + 0.7 * limp.lurch * rhythm.hurt
    left, twist = style.rock * rhythm.side - 1.6 * limp.list * rhythm.hurt, -style.twist * rhythm.reach
    for joint, share in zip(_SPINE, np.cumsum(list(_SPINE.values())), strict=True):
        bend(joint, lean + share * curve, share * left, share * twist)
    stoop = lean + curve + style.neck - 0.4 * limp.lurch * rhythm.hurt
    bend("Neck", stoop, 0.7 * left + style.wag * rhythm.side / 2, twist / 2)
    bend("Head", stoop + style.head, 0.3 * left + style.wag * rhythm.side, 0)

    chest = rotation.multiply(turns[:, INDEX["Spine2"]], rotation.inverse(plain[:, INDEX["Spine2"]]))
    for side, sign, arm in zip(SIDES, _LEFT_RIGHT, (style.arms, style.right_arm), strict=True):
        shoulder, limb = INDEX[side + "Shoulder"], [INDEX[side + joint] for joint in ("Arm", "ForeArm", "Hand")]
        raised = rotation.multiply(_about(Z, -sign * style.hunch), _about(Y, -sign * style.shrug))
        turns[:, shoulder] = rotation.multiply(chest, rotation.multiply(plain[:, shoulder], raised))
        turns[:, limb] = _arm(plain[:, limb[0]], clip.rotations[:, limb[1:]], arm, sign, sign * rhythm.reach)
    return turns


def _arm(upper: np.ndarray, lower: np.ndarray, arm: Arm, sign: int, ahead: np.ndarray) -> np.ndarray:
    """(samples, 3, 4). The upper arm is carried against gravity, not the chest, so it still hangs from a bent back."""

    def carried(turns: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        usual = rotation.unit(rotation.continuous(turns).mean(axis=0))
        swing = rotation.mix(IDENTITY, rotation.multiply(turns, rotation.inverse(usual)), arm.swing)
        return rotation.multiply(swing, rotation.mix(usual, wanted, arm.hold))

    hanging = rotation.multiply(_about(Y, sign * (90 - arm.out)), _about(X, arm.inward))
    upper = carried(upper, rotation.multiply(_about(X, -arm.forward), hanging))
    upper = rotation.multiply(_about(X, -arm.pump * ahead), upper)
    elbow = carried(lower[:, 0], _about(Z, -sign * (arm.elbow + arm.curl * ahead)))
    forearm = rotation.multiply(upper, elbow)
    wrist = carried(lower[:, 1], rotation.multiply(_about(X, arm.palm), _about(Y, sign * arm.wrist)))
    return np.stack([upper, forearm, rotation.multiply(forearm, wrist)], axis=1)


def _fitted(posed: Performance, clip: Clip) -> Performance:
    """A cycle is fitted with a second more of itself at each end, so that no filter leaves a seam."""
    margin = round(posed.rate) if clip.loops else 0
    laps = np.arange(-margin, len(posed) + margin) % (len(posed) - clip.loops)
    posed = replace(posed, hips=posed.hips[laps], turns=posed.turns[laps], ankles=posed.ankles[laps])
    posed = legs.with_toes(legs.with_legs(legs.within_reach(posed, clip.contacts[laps])))
    return upper_body.with_hands_clear(posed)[margin : len(posed) - margin]


def _size(clip: Clip) -> float:
    return clip.body.leg_length / 0.84


def _about(axis: np.ndarray, degrees: np.ndarray | float) -> np.ndarray:
    return rotation.about(axis, np.radians(degrees))
