"""Looks, feelings and signals."""

from .keys import Authored
from .miming import AHEAD, BACK, DOWN, GRIP, INWARD, TIPS, at, gesture, hand, hold, to_and_fro
from .puppet import Arm


def _looks() -> dict[str, Authored]:
    at_the_ear = hand((-0.115, -0.03, 1.62), (0.5, 1, 0), (0.15, -0.1, 1))
    at_an_edge = hand((-0.12, 0.34, 1.42), (0.6, 1, 0), (0, 0.2, 1))
    return {
        "heed": gesture(1.8, at(0.5, head=(-2, 3, 0), chest=(3, 0, 0)), at(1.2, head=(2, 5, 0), chest=(4, 0, 0))),
        "smile": gesture(2.3, at(0.6, head=(-5, 7, 3), chest=(-2, 0, 0)), at(1.6, head=(-2, 9, 5), chest=(-1, 1, 1))),
        "frown": gesture(2.2, at(0.55, head=(10, -4, -4), chest=(-2, 0, 0)), at(1.6, head=(12, -6, -6))),
        "notice": gesture(
            2.3,
            at(0.45, head=(6, 0, -12), chest=(2, 0, -2)),
            at(0.8, head=(-7, -3, 34), chest=(-7, 0, 12), shrug=9),
            at(1.7, head=(-2, -5, 38), chest=(3, 0, 15), shrug=3),
        ),
        "glance": gesture(1.5, at(0.25, head=(1, 0, -2)), at(0.55, head=(4, -3, 44)), at(0.85, head=(5, -4, 47))),
        "look around": gesture(
            4.2,
            at(0.9, head=(-4, 2, 62), chest=(0, 0, 20)),
            at(1.5, head=(-7, 3, 72), chest=(0, 0, 26)),
            at(2.6, head=(-3, -2, -60), chest=(1, 0, -18)),
            at(3.25, head=(2, -3, -70), chest=(2, 0, -25)),
        ),
        "look up": gesture(
            2.8, at(0.75, head=(-42, 2, 4), chest=(-7, 0, 0)), at(2.0, head=(-46, 3, -5), chest=(-9, 0, 0))
        ),
        "look down": gesture(
            2.8, at(0.8, head=(42, -2, -3), chest=(8, 0, 0)), at(2.0, head=(47, -3, 4), chest=(11, 0, 0))
        ),
        "look away": gesture(
            2.9, at(0.7, head=(14, 5, -58), chest=(2, 0, -12)), at(2.1, head=(19, 7, -64), chest=(4, 0, -16))
        ),
        "stare": gesture(3.2, at(0.7, head=(-5, 0, 0), chest=(15, 0, 0)), at(2.5, head=(-6, 2, 0), chest=(20, 0, 0))),
        "toss head": gesture(
            1.5,
            at(0.4, head=(12, 6, 12)),
            at(0.72, head=(-24, -12, -26), chest=(-6, 0, -5)),
            at(1.05, head=(-14, -6, -18)),
        ),
        "listen": gesture(
            3.2,
            at(0.8, head=(4, -10, 26), chest=(9, -7, 10)),
            at(2.4, head=(6, -13, 30), chest=(12, -9, 12)),
            hold(0.9, 2.3, right=at_the_ear),
            on="Head",
        ),
        "peek": gesture(
            3.3,
            hold(0.7, 2.6, right=at_an_edge, left=hand((-0.0, 0.3, 1.22), (0.3, 1, 0), (0.5, 0.2, 1))),
            at(1.2, chest=(14, -24, 4), head=(0, -30, 10)),
            at(2.2, chest=(17, -29, 6), head=(-2, -33, 14)),
        ),
    }


def _feelings() -> dict[str, Authored]:
    over_the_mouth = hand((-0.005, 0.125, 1.55), BACK, (0.75, 0, 0.7))
    fist_at_mouth = hand((0, 0.16, 1.55), (0.7, 0, -0.7), None, GRIP)
    over_the_face = hand((-0.047, 0.128, 1.59), (0.3, -1, 0), (0.12, 0.05, 1))
    on_the_breast = hand((0.0, 0.135, 1.31), BACK, (1, 0.1, 0.45))
    flung_up = hand((-0.25, 0.27, 1.45), (0.2, 1, 0), (0, 0.2, 1))
    hugging = {"right": Arm(30, 4, -66, 104, 0, 18), "left": Arm(17, 5, -64, 88, 0, 18)}
    folded = {"right": Arm(37, 5, -70, 94, 0, 22), "left": Arm(24, 6, -70, 86, 0, 22)}
    upper, lower = hand((-0.012, 0.25, 1.25), (0.8, 0, -0.6)), hand((-0.02, 0.25, 1.22), (0.8, 0, 0.6))
    return {
        "startle": gesture(
            1.8,
            at(0.25, chest=(2, 0, 0), head=(2, 0, 0), shrug=0),
            at(0.52, both=flung_up, chest=(-15, 2, -5), head=(-5, 3, -8), shrug=22),
            at(1.15, both=hand((-0.2, 0.27, 1.36), (0.5, 1, 0), (0, 0.4, 1)), chest=(-8, 1, -3), shrug=12),
        ),
        "gasp": gesture(
            2.4,
            at(0.55, chest=(-11, 0, 0), head=(-8, 0, 0), shrug=13),
            hold(0.65, 1.7, right=over_the_mouth, left=on_the_breast._replace(place=(0.0, 0.175, 1.29))),
            at(1.7, chest=(-6, 0, 0), head=(-1, 0, 0), shrug=7),
            on="Head",
        ),
        "sigh": gesture(
            3.0,
            at(0.95, chest=(-9, 0, 0), head=(-15, 2, 0), shrug=13),
            at(1.75, chest=(14, 0, 0), head=(26, 4, 0), shrug=-3),
            at(2.3, chest=(12, 0, 0), head=(21, 3, 2), shrug=-2.5),
        ),
        "tremble": gesture(3.2, hold(0.65, 2.6, **hugging, chest=(11, 0, 0), head=(15, 0, 0), shrug=16), tremor=2.2),
        "cover face": gesture(
            3.6,
            at(0.9, chest=(12, 0, 0), head=(24, 0, 0), shrug=6),
            at(1.8, head=(29, 2, 7)),
            at(2.7, chest=(16, 0, 0), head=(30, -2, -5), shrug=8),
            hold(0.85, 2.7, both=over_the_face),
            on="Head",
        ),
        "yawn": gesture(
            3.6,
            at(1.3, chest=(-9, 0, 0), head=(-24, 4, 0), shrug=9, left=Arm(-5, 62, 60, 118, -20, 10)),
            at(2.2, chest=(-11, -3, 0), head=(-27, 6, 3), shrug=12, left=Arm(-5, 84, 70, 96, -30, 0)),
            hold(0.9, 2.5, right=over_the_mouth._replace(place=(-0.005, 0.15, 1.55))),
            at(3.0, chest=(3, 0, 0), head=(7, 0, 0), shrug=-3),
            on="Head",
        ),
        "stretch": gesture(
            4.0,
            at(0.75, both=Arm(40, 52, 50, 115, -10, 10), chest=(2, 0, 0), head=(6, 0, 0)),
            at(1.5, both=Arm(78, 122, 62, 24, -20, -15), chest=(-12, 4, 0), head=(-22, 4, 0), shrug=10),
            at(2.5, both=Arm(66, 126, 62, 14, -20, -25), chest=(-15, -7, 0), head=(-25, -8, 0), shrug=12),
            at(3.25, both=Arm(8, 66, 30, 52, -10, 0), chest=(1, 0, 0), head=(4, 0, 0), shrug=0),
        ),
        "cough": gesture(
            2.6,
            hold(0.6, 1.95, right=fist_at_mouth),
            at(0.55, chest=(-4, 0, -6), head=(-4, 0, -12)),
            to_and_fro(0.85, 1.9, 0.2, "chest", (17, 0, -8), (8, 0, -8)),
            to_and_fro(0.95, 2.0, 0.2, "head", (24, 0, -18), (13, 0, -16)),
            on="Head",
        ),
        "fold arms": gesture(
            4.0,
            at(0, **folded, chest=(-3, 0, 0)),
            at(2, chest=(-5, 1, 2)),
            at(4, **folded, chest=(-3, 0, 0)),
            loops=True,
        ),
        "wring hands": gesture(
            3.4,
            to_and_fro(0.6, 2.9, 0.45, "right", upper, lower),
            to_and_fro(0.6, 2.9, 0.45, "left", lower, upper),
            hold(0.7, 2.7, chest=(7, 0, 0), head=(12, 4, 0), shrug=11),
            together=True,
        ),
        "clasp hands": gesture(
            2.8,
            hold(0.7, 2.1, both=hand((-0.012, 0.25, 1.36), INWARD, (0, 0.5, 1))),
            hold(0.8, 2.1, chest=(3, 0, 0), head=(-7, 6, 0), shrug=5),
            together=True,
        ),
    }


def _signals() -> dict[str, Authored]:
    by_the_mouth = hand((-0.062, 0.125, 1.555), (1, 0.25, 0), (0, 0.15, 1))
    screening = hand((0.045, 0.13, 1.55), (-0.2, -1, 0), (0.45, 0, 1))
    at_the_brow = hand((-0.075, 0.095, 1.675), (0.2, 0.25, -1), (0.85, 0.05, 0.5), TIPS)
    fists = Arm(-22, 20, -10, 62, 0, 12)
    return {
        "call": gesture(
            2.9,
            hold(0.7, 2.1, both=by_the_mouth),
            at(0.6, chest=(-5, 0, 0), head=(-8, 0, 0)),
            at(1.2, chest=(10, 0, 4), head=(-16, 0, 8)),
            at(2.1, chest=(8, 0, 5), head=(-13, 0, 10)),
            on="Head",
        ),
        "shout": gesture(
            2.3,
            at(0.5, both=Arm(16, 16, -14, 112, 10, 10), chest=(-8, 0, 0), head=(-8, 0, 0), shrug=10),
            at(0.9, both=fists._replace(elbow=84), chest=(21, 0, 0), head=(-8, 0, 0), shrug=6),
            at(1.6, both=fists._replace(elbow=88), chest=(18, 0, 3), head=(-10, 0, 4), shrug=8),
        ),
        "whisper": gesture(
            3.0,
            hold(0.8, 2.2, right=screening),
            at(0.8, chest=(13, -13, -10), head=(8, -12, -26), shrug=7),
            at(2.2, chest=(15, -16, -12), head=(10, -14, -30), shrug=8),
            on="Head",
        ),
        "sing": gesture(
            4.4,
            hold(0.8, 3.6, left=hand((0.0, 0.135, 1.31), BACK, (1, 0.1, 0.45))),
            at(0.8, right=Arm(30, 12, -10, 75, 60, -5), chest=(-4, 4, 4), head=(-12, 7, 5)),
            at(2.1, right=Arm(52, 48, 30, 32, 65, -12), chest=(-8, -5, -8), head=(-20, -8, -10)),
            at(3.5, right=Arm(62, 80, 45, 22, 60, -15), chest=(-10, 3, -5), head=(-25, 5, -5)),
        ),
        "gesture": gesture(
            2.8,
            at(0.55, both=Arm(14, 12, -24, 98, 25, 12), head=(-3, 2, 0)),
            at(
                1.0,
                right=Arm(26, 28, 34, 66, 72, -18),
                left=Arm(12, 18, 20, 78, 62, -10),
                head=(4, -5, -6),
                chest=(3, 0, -5),
            ),
            at(1.5, right=Arm(20, 18, 0, 96, 40, 8), head=(-2, -2, -2)),
            at(
                1.95,
                right=Arm(30, 34, 40, 62, 75, -20),
                left=Arm(16, 26, 34, 72, 70, -16),
                head=(4, 4, 2),
                chest=(0, 0, 0),
            ),
        ),
        "hold out": gesture(
            2.8,
            at(0.8, right=Arm(54, 6, -2, 30, 72, -8), chest=(5, 0, 9), head=(2, 4, 0)),
            at(2.1, right=Arm(57, 6, -2, 26, 76, -10), chest=(7, 0, 11), head=(0, 7, 0)),
        ),
        "reach": gesture(
            2.8,
            at(0.9, right=Arm(122, 10, -6, 16, -45, -12), chest=(14, 3, 18), head=(-12, 0, 0)),
            at(1.9, right=Arm(130, 10, -6, 9, -50, -18), chest=(20, 5, 24), head=(-15, 0, 0), shrug=(0, 8)),
        ),
        "beckon": gesture(
            2.8,
            to_and_fro(0.65, 2.2, 0.3, "right", Arm(52, 12, 0, 52, 78, -8), Arm(48, 12, -4, 104, 78, 38)),
            at(0.7, chest=(3, 0, 6), head=(2, 0, 0)),
            at(2.0, chest=(-3, 0, 3), head=(-7, -7, -6)),
        ),
        "salute": gesture(2.6, hold(0.7, 1.85, right=at_the_brow, chest=(-5, 0, 0), head=(-4, 0, 0)), on="Head"),
        "block": gesture(
            2.8,
            at(0.7, both=Arm(24, 62, 30, 24, 0, -20), chest=(5, 0, 0), head=(3, 0, 0)),
            at(2.1, both=Arm(26, 66, 30, 20, 0, -24), chest=(7, 0, 0)),
        ),
        "release": gesture(
            2.0,
            hold(0.45, 0.7, both=hand((-0.12, 0.42, 1.25), INWARD)),
            at(1.25, both=hand((-0.33, 0.26, 1.36), AHEAD, (-0.2, 0.3, 1)), chest=(-6, 0, 0), head=(-2, 0, 0)),
        ),
        "search": gesture(
            4.0,
            to_and_fro(
                0.7, 3.3, 0.43, "right", hand((-0.08, 0.42, 1.16), DOWN), hand((-0.33, 0.34, 1.2), (-0.3, 0, -1))
            ),
            to_and_fro(0.9, 3.3, 0.5, "left", hand((-0.08, 0.4, 1.17), DOWN), hand((-0.3, 0.33, 1.24), (0.4, 0, -0.6))),
            to_and_fro(0.8, 3.3, 0.8, "head", (34, 0, 28), (38, 0, -28)),
            to_and_fro(0.8, 3.3, 0.8, "chest", (15, 0, 12), (17, 0, -12)),
        ),
        "clapping": gesture(
            3.0,
            to_and_fro(0.5, 2.5, 0.167, "both", hand((-0.11, 0.32, 1.25), INWARD), hand((-0.012, 0.33, 1.25), INWARD)),
            together=True,
        ),
        "hold up": gesture(
            2.8, hold(0.8, 2.0, right=hand((-0.3, 0.3, 1.84), INWARD, (0, 0.5, 1), GRIP), head=(-14, 0, -10))
        ),
    }


def _speaking() -> dict[str, Authored]:
    """Held through a line, whose stresses are added to them."""

    def drifting(**arms: tuple[Arm, Arm]) -> Authored:
        first, second = ({side: pair[index] for side, pair in arms.items()} for index in (0, 1))
        return gesture(4.6, at(0, **first), at(2.0, **second), at(2.9, **second), at(4.6, **first), loops=True)

    near, open_ = Arm(8, 11, -20, 82, 30, 6), Arm(13, 15, 12, 78, 62, -10)
    low = Arm(4, 11, -28, 74, 5, 10)
    return {
        "speaking": drifting(right=(near, open_)),
        "speaking with both hands": drifting(right=(open_, near), left=(low, open_._replace(elbow=72))),
        "speaking earnestly": drifting(right=(Arm(16, 10, -18, 96, 0, 0), near), left=(near, low)),
    }


def clips() -> dict[str, Authored]:
    return _looks() | _feelings() | _signals() | _speaking()
