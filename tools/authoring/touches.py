"""Two who touch, face to face. The planner spaces them, and sends the hands the last of the way."""

from .keys import HANGING, STAND, Authored, Keys
from .miming import BACK, DOWN, INWARD, UP, action, at, hand, hold, keyed, to_and_fro
from .puppet import PALM, Arm, Reach


def _in_and_out(far: float, back: float) -> tuple[tuple[object, ...], ...]:
    return ("left", 0.3, 0.65, (0.13, 0.11 + far, 9)), ("left", back, back + 0.35, STAND["left_foot"])


def embrace() -> Authored:
    """Each has the right arm over and the left under, and the head to the left."""
    over = Reach((-0.1, 0.575, 1.36), (1, 0.25, -0.25), BACK, (1, 0.2, 0.25), PALM)
    under = Reach((-0.1, 0.56, 1.17), (1, 0.3, 0.1), BACK, (1, 0, -0.35), PALM)
    close = {"hips": (0.02, 0.14, 0.94), "pelvis": (4, 0, 0), "chest": (8, 5, 0), "head": (12, 17, 16)}
    return action(
        4.6,
        at(
            0.65,
            right=Arm(52, 62, 20, 40, 10, 0),
            left=Arm(32, 42, 10, 36, 20, 0),
            hips=(0, 0.04, 0.945),
            head=(0, 6, 4),
        ),
        hold(1.35, 3.1, right=over, left=under, **close),
        at(2.2, chest=(9, 8, 4), head=(16, 20, 20)),
        at(
            3.75,
            right=Arm(42, 56, 15, 44, 0, 0),
            left=Arm(24, 38, 5, 40, 10, 0),
            hips=(-0.02, 0.03, 0.945),
            chest=(0, 0, 0),
            head=(0, 3, 0),
        ),
        steps=_in_and_out(0.14, 3.75),
        contact=1.35,
        release=3.1,
    )


def kiss() -> Authored:
    by_the_arm = Reach((-0.27, 0.46, 1.24), (0.1, 1, 0.3), INWARD, (0.7, -0.2, -1), PALM)
    close = {"hips": (0, 0.07, 0.945), "pelvis": (7, 0, 0), "chest": (13, 0, 0), "head": (-2, -17, 0)}
    return action(
        3.8,
        at(0.6, both=Arm(14, 22, 5, 62, 10, 0), chest=(3, 0, 0), head=(2, -4, 0)),
        hold(1.1, 2.7, both=by_the_arm),
        hold(1.4, 2.3, **close),
        at(3.0, hips=(0, 0.01, 0.95), chest=(2, 0, 0), head=(3, -3, 0)),
        at(3.2, both=Arm(8, 18, 0, 50, 0, 5)),
        contact=1.4,
        release=2.3,
    )


def kissed() -> Authored:
    close = {"hips": (0, 0.05, 0.948), "pelvis": (4, 0, 0), "chest": (9, 0, 0), "head": (-5, -17, 0)}
    return action(
        3.8, at(0.6, head=(0, -2, 0)), hold(1.4, 2.3, **close), at(3.1, head=(8, -4, 0), chest=(0, 0, 0)), contact=1.4
    )


def _on_the_shoulder(seconds: float, *script: list) -> Authored:
    lean = {"hips": (0, 0.03, 0.95), "chest": (5, 0, 8), "head": (3, 6, 0)}
    lift = Arm(34, 20, -5, 88, -45, 5)
    ends = at(0.45, right=lift), at(seconds - 0.5, right=lift._replace(forward=22, elbow=70))
    return action(seconds, *ends, hold(0.95, seconds - 1.0, **lean), *script, contact=0.95, release=seconds - 1.0)


def _by_both_arms(rocking: float) -> Authored:
    arms = Reach((-0.255, 0.6, 1.28), (0.1, 1, 0.15), INWARD, (0.8, -0.2, -1), PALM)
    return action(
        3.4,
        at(0.45, both=Arm(24, 26, 0, 70, 0, 0)),
        hold(0.85, 2.5, both=arms, hips=(0, 0.06, 0.94)),
        to_and_fro(0.85, 2.5, 0.27, "chest", (9 + rocking / 2, 0, 0), (9 - rocking / 2, 0, 0)),
        at(2.95, both=Arm(14, 22, 0, 52, 0, 5)),
        steps=_in_and_out(0.16, 2.7),
        contact=0.85,
        release=2.5,
    )


def _held(rocking: float) -> Authored:
    return action(
        3.4,
        at(0.7, chest=(0, 0, 0)),
        to_and_fro(0.95, 2.5, 0.27, "chest", (-3 - rocking, 0, 0), (-3 + rocking, 0, 0)),
        to_and_fro(1.05, 2.6, 0.27, "head", (-4 - 1.5 * rocking, 0, 0), (-4 + 1.5 * rocking, 0, 0)),
        hold(1.05, 2.4, shrug=7),
        contact=0.85,
    )


def _offered(palm: tuple[float, float, float], rise: float) -> Authored:
    low, high = (Reach((0, 0.44, up), (0.35, 1, 0), palm, point=PALM) for up in (1.08 + rise, 1.17 + rise))
    return action(
        3.6,
        at(0.45, right=Arm(10, 10, -12, 58, 0, 6)),
        at(0.95, right=low, chest=(6, 0, 9), head=(18, 0, 0), hips=(0, 0.02, 0.95)),
        hold(1.7, 2.6, right=high, head=(1, 7, 0)),
        at(2.6, chest=(5, 0, 8)),
        at(3.1, right=Arm(8, 10, -13, 48, -5, 10)),
        contact=0.95,
        release=2.6,
    )


def hit() -> Authored:
    """A slap."""
    return action(
        2.2,
        at(
            0.6,
            right=Arm(8, 72, 60, 84, -20, -15),
            chest=(-3, 0, -24),
            pelvis=(0, 0, -10),
            hips=(-0.03, -0.03, 0.945),
            head=(2, 0, -4),
        ),
        at(
            0.93,
            right=Reach((-0.1, 0.66, 1.58), (0.1, 0.8, 0.7), INWARD, (1, -0.2, -0.6), PALM),
            chest=(9, 0, 14),
            hips=(0.02, 0.07, 0.935),
        ),
        at(
            1.25,
            right=Arm(70, -14, -40, 58, 0, 16),
            chest=(11, 2, 28),
            pelvis=(3, 0, 12),
            head=(4, 0, 6),
            left=Arm(-18, 16, -10, 44, 0, 5),
        ),
        at(1.75, right=Arm(16, 10, -20, 46, -5, 8), hips=(0, 0.01, 0.95)),
        contact=0.93,
    )


def struck() -> Authored:
    cheek = hand((0.0, 0.0, 1.5), INWARD, UP)._replace(place=(-0.03, 0.09, 1.48))
    return action(
        3.2,
        at(0.93, **STAND),
        at(1.16, head=(10, -14, -48), chest=(0, -9, -16)),
        at(
            1.5,
            head=(24, -10, -42),
            chest=(11, -12, -22),
            hips=(-0.04, -0.05, 0.93),
            shrug=9,
            right=Arm(14, 24, -10, 46, 0, 5),
        ),
        hold(1.75, 2.4, left=cheek._replace(place=(0.03, 0.15, 1.5), palm=(0.6, -0.8, 0), fingers=(0.4, 0.1, 1))),
        at(2.4, head=(16, -6, -24), chest=(8, -7, -14)),
        contact=0.93,
    )


def _hauled(way: int, *script: list) -> Authored:
    """Two steps, of 0.6 m in all: backwards for whoever pulls."""
    far = 0.6 * way
    left, right = ((x, ahead + far, turn) for x, ahead, turn in (STAND["left_foot"], STAND["right_foot"]))
    keys = Keys(3.0, STAND, STAND | {"hips": (0, far, STAND["hips"][2]), "left_foot": left, "right_foot": right})
    keyed(
        keys,
        (
            at(0.95, hips=(0, 0.02, 0.945)),
            at(1.55, hips=(0, 0.42 * far, 0.895)),
            at(2.2, hips=(0, far, 0.925)),
            *script,
        ),
        None,
        True,
    )
    rolls = {"leave": -8, "land": 18} if way < 0 else {}
    keys.step("right", 1.1, 1.5, right, **rolls)
    keys.step("left", 1.7, 2.1, left, **rolls)
    return Authored("once", keys.controls(), {"contact": 0.9, "release": 2.2})


def help_up() -> Authored:
    low = {"hips": (0, -0.08, 0.86), "pelvis": (26, 0, 4), "chest": (46, 0, 12), "head": (30, 0, 0)}
    return action(
        4.0,
        hold(0.9, 1.4, **low, right=Arm(80, 4, -5, 20, 20, 0), left=Arm(30, 14, -20, 44, -30, 5)),
        at(
            2.3,
            hips=(0, -0.1, 0.9),
            pelvis=(10, 0, 0),
            chest=(16, 0, -4),
            right=Arm(46, 6, -10, 52, 10, 0),
            head=(16, 0, 0),
        ),
        at(
            3.1,
            hips=(0, -0.03, 0.948),
            pelvis=(0, 0, 0),
            chest=(-2, 0, 0),
            right=Arm(16, 8, -15, 76, 5, 0),
            left=HANGING,
            head=(2, 0, 0),
        ),
        contact=0.9,
        release=3.1,
    )


def clips() -> dict[str, Authored]:
    def on_top(up: float) -> Reach:
        return Reach((-0.17, 0.6, 1.48 + up), (0, 1, 0.1 + 3 * up), DOWN, (0.7, 0, -1), PALM)

    out = Arm(44, 0, -10, 34, 0, 0)
    return {
        "embrace": embrace(),
        "kiss": kiss(),
        "kissed": kissed(),
        "pat": _on_the_shoulder(3.0, to_and_fro(0.95, 2.05, 0.18, "right", on_top(0), on_top(0.055))),
        "touch somebody": _on_the_shoulder(3.2, hold(0.95, 2.2, right=on_top(0))),
        "touched": action(3.0, hold(1.2, 1.6, head=(14, 4, 22)), at(2.3, head=(2, 3, 0)), contact=0.95),
        "hold somebody": _by_both_arms(0.5),
        "held": _held(0.3),
        "shake somebody": _by_both_arms(7),
        "shaken": _held(4),
        "take hand": _offered(UP, 0),
        "give a hand": _offered(DOWN, 0.02),
        "hit": hit(),
        "struck": struck(),
        "pull": _hauled(
            -1,
            at(0.9, right=out, chest=(9, 0, 10)),
            at(
                1.5,
                right=Arm(26, 8, -15, 62, 0, 0),
                chest=(-14, 0, -8),
                pelvis=(-6, 0, -8),
                left=Arm(-14, 30, 0, 40, 0, 0),
            ),
            at(2.2, right=Arm(14, 8, -15, 70, 0, 0), chest=(-5, 0, -4)),
        ),
        "pulled": _hauled(
            1,
            at(0.9, right=out._replace(forward=30), chest=(0, 0, 5)),
            at(
                1.4, right=Arm(66, 0, -10, 14, 0, 0), chest=(17, 0, 20), head=(-8, 0, 0), left=Arm(-24, 26, 0, 30, 0, 0)
            ),
            at(2.2, right=out, chest=(7, 0, 8)),
        ),
        "help up": help_up(),
    }
