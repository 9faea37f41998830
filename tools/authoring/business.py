"""Things done with a prop, or mimed with none."""

from .keys import Authored
from .miming import AHEAD, BACK, DOWN, GRIP, INWARD, TIPS, UP, at, backwards, gesture, hand, hold, to_and_fro
from .puppet import Arm


def _at_the_face() -> dict[str, Authored]:
    level = hand((-0.06, 0.28, 1.33), INWARD, (0.35, 1, 0.1), GRIP)
    sipping = hand((-0.01, 0.15, 1.545), (1, -0.3, 0), (0.35, 0.45, 1), GRIP)
    on_a_plate, in_the_mouth = (
        hand((-0.03, 0.33, 1.24), (0.5, 0, -1), None, TIPS),
        hand((0, 0.115, 1.56), (0.6, -0.6, 0), None, TIPS),
    )
    return {
        "drink": gesture(
            3.8,
            at(0.6, right=level, head=(7, 0, 0)),
            at(1.25, right=sipping._replace(fingers=(0.35, 0.8, 0.7)), head=(2, 0, 0)),
            at(1.8, right=sipping),
            at(2.4, right=sipping, head=(-22, 0, 0), chest=(-5, 0, 0)),
            at(3.15, right=level, head=(4, 0, 0), chest=(1, 0, 0)),
            on="Head",
        ),
        "eat": gesture(
            4.2,
            hold(0.6, 3.6, left=hand((-0.05, 0.3, 1.17), UP)),
            to_and_fro(0.65, 3.6, 0.72, "right", on_a_plate, in_the_mouth),
            to_and_fro(0.65, 3.6, 0.72, "head", (12, 0, 0), (3, 0, 0)),
            hold(0.7, 3.4, chest=(6, 0, 0)),
        ),
        "phone": gesture(
            4.4,
            hold(0.9, 3.6, right=hand((-0.098, 0.03, 1.59), INWARD, (0, -0.25, 1), (0.08, 0, -0.035))),
            at(1.0, head=(5, -10, 4)),
            at(2.0, head=(10, -11, 12)),
            at(2.7, head=(1, -9, 6)),
            at(3.5, head=(7, -11, -4)),
            on="Head",
        ),
        "wipe": gesture(
            2.8,
            at(0.85, right=hand((0.035, 0.118, 1.675), (-0.2, -1, 0), (1, -0.1, 0.35)), head=(10, 0, -4)),
            at(1.3, right=hand((-0.03, 0.12, 1.68), BACK, (1, 0.1, 0.45))),
            at(1.75, right=hand((-0.105, 0.075, 1.68), (0.7, -0.7, 0), (0.5, 0.4, 0.8)), head=(2, 3, 12)),
            on="Head",
        ),
    }


def _in_the_hands() -> dict[str, Authored]:
    page = (0.35, -0.55, 0.75)
    pinch, pad = (0.7, -0.2, -0.6), hand((-0.03, 0.32, 1.2), (0, -0.25, 1))
    near, far = hand((0.03, 0.3, 1.235), pinch, None, TIPS), hand((-0.05, 0.32, 1.24), pinch, None, TIPS)
    return {
        "read": gesture(
            4.4,
            hold(0.75, 3.7, both=hand((-0.11, 0.31, 1.31), page, (0.2, 0.8, 0.6))),
            to_and_fro(0.9, 3.6, 0.53, "head", (24, 0, 6), (26, 0, -6)),
            hold(0.8, 3.6, chest=(4, 0, 0)),
        ),
        "write": gesture(
            4.2,
            hold(0.6, 3.6, left=pad),
            *(
                at(
                    0.75 + 0.17 * n,
                    right=(near if n % 2 else far)._replace(
                        place=(0.05 - 0.014 * (n % 8), 0.3 + 0.025 * (n % 2), 1.235)
                    ),
                )
                for n in range(17)
            ),
            hold(0.7, 3.5, head=(33, 6, 4), chest=(9, 0, 3)),
        ),
        "examine": gesture(
            4.0,
            at(0.85, right=hand((-0.03, 0.38, 1.45), (0.6, -0.7, 0.3), None, GRIP), head=(10, 9, -3), chest=(5, 0, 0)),
            at(1.8, right=hand((-0.02, 0.35, 1.47), (1, 0.3, 0), None, GRIP), head=(9, -13, 3), chest=(8, 0, 0)),
            at(3.1, right=hand((-0.04, 0.34, 1.47), (0.3, -1, 0.3), None, GRIP), head=(11, 12, -4), chest=(8, 0, 0)),
        ),
        "show": gesture(
            3.2,
            at(0.85, right=hand((-0.16, 0.46, 1.43), (0.2, 1, 0.1), (0, 0.25, 1)), chest=(3, 0, 8), head=(2, 7, 0)),
            at(2.4, right=hand((-0.15, 0.49, 1.44), (0.2, 1, 0.1), (0, 0.25, 1)), chest=(5, 0, 10), head=(0, 10, 0)),
            hold(1.2, 2.3, left=hand((0.04, 0.36, 1.28), UP, (1, 0.9, 0.3))),
        ),
        "pour": gesture(
            3.8,
            hold(0.6, 3.1, left=hand((-0.06, 0.35, 1.17), INWARD, None, GRIP)),
            at(0.8, right=hand((-0.14, 0.36, 1.33), INWARD, None, GRIP)),
            hold(1.55, 2.4, right=hand((-0.08, 0.36, 1.36), (-0.3, 0, -1), (0.1, 1, 0), GRIP)),
            at(3.05, right=hand((-0.15, 0.35, 1.31), INWARD, None, GRIP)),
            hold(0.8, 2.9, head=(25, 4, 0), chest=(5, 3, 0)),
        ),
        "hold": gesture(
            3.2,
            hold(
                0.75,
                2.5,
                right=hand((0.0, 0.2, 1.3), BACK, (1, 0.15, 0.4), GRIP),
                left=hand((0.0, 0.23, 1.2), (0, -0.6, 0.8)),
            ),
            hold(0.9, 2.4, head=(14, 7, 0), shrug=7),
        ),
        "shake": gesture(
            2.6,
            to_and_fro(0.6, 2.05, 0.2, "right", Arm(34, 16, -10, 88, 5, 0, -8), Arm(36, 16, -10, 116, 5, 0, 12)),
            hold(0.6, 2.0, head=(6, -8, -12)),
        ),
        "tear": gesture(
            2.7,
            hold(0.6, 1.0, both=hand((-0.025, 0.32, 1.33), (0.8, 0, -0.6), None, TIPS), head=(20, 0, 0)),
            at(
                1.4,
                right=hand((-0.3, 0.24, 1.19), (0.6, 0, -0.8), None, TIPS),
                left=hand((-0.2, 0.42, 1.42), (0.6, 0, -0.8), None, TIPS),
            ),
            at(
                1.95,
                right=hand((-0.35, 0.25, 1.2), INWARD, None, TIPS),
                left=hand((-0.27, 0.42, 1.38), INWARD, None, TIPS),
                head=(12, 0, 0),
            ),
            at(1.4, chest=(3, -3, -9), shrug=6),
            together=True,
        ),
        "light": gesture(
            3.8,
            hold(0.6, 1.6, left=hand((-0.04, 0.3, 1.24), (0.6, 0, 0.8), None, GRIP), head=(24, 0, 0)),
            hold(0.7, 0.95, right=hand((0.01, 0.27, 1.27), pinch, None, TIPS)),
            at(1.25, right=hand((-0.1, 0.45, 1.31), pinch, None, TIPS)),
            hold(
                2.1,
                3.0,
                right=hand((0, 0.22, 1.5), INWARD, None, TIPS),
                left=hand((-0.07, 0.27, 1.48), (0.8, -0.6, 0)),
                head=(12, 0, 0),
            ),
        ),
        "fiddle": gesture(
            3.4,
            hold(0.6, 2.8, left=hand((-0.015, 0.27, 1.2), (0.8, -0.2, 0.5), None, TIPS)),
            to_and_fro(
                0.6,
                2.8,
                0.27,
                "right",
                hand((0, 0.27, 1.23), pinch, None, TIPS),
                hand((-0.02, 0.28, 1.22), (1, 0, 0.3), None, TIPS),
            ),
            at(0.9, head=(28, 5, 0)),
            at(2.5, head=(22, -4, -10)),
        ),
        "take out": gesture(
            3.0,
            hold(0.8, 1.3, right=hand((0.085, 0.135, 1.3), (-0.2, -1, 0), (1, -0.15, 0.1), TIPS), head=(20, 0, 14)),
            hold(0.7, 1.4, left=hand((-0.15, 0.2, 1.19), (0.5, -0.8, 0), None, TIPS)),
            hold(2.0, 2.4, right=hand((-0.13, 0.4, 1.33), (0.7, -0.2, 0.6), None, GRIP), head=(12, 0, -6)),
        ),
        "drop": gesture(
            2.2,
            hold(0.6, 0.9, right=hand((-0.24, 0.4, 1.2), (0.3, 0, -1), None, GRIP)),
            at(1.4, right=Arm(26, 26, 0, 66, -60, -28), head=(30, 0, -16)),
            at(0.7, head=(6, 0, -6)),
            release=0.9,
        ),
    }


def _at_work() -> dict[str, Authored]:
    def buttons(height: float) -> dict[str, object]:
        return {"both": hand((-0.02, 0.145, height), (0.5, -0.8, 0), None, TIPS)}

    def keys(left: float, up: float) -> object:
        return hand((left, 0.4, 1.15 + up), DOWN)

    return {
        "fasten": gesture(
            3.8,
            *(hold(0.65 + 0.9 * n, 1.2 + 0.9 * n, **buttons(1.17 + 0.115 * n)) for n in range(3)),
            at(0.8, head=(38, 0, 0), chest=(5, 0, 0)),
            at(2.3, head=(30, 0, 0)),
            at(3.0, head=(-6, 0, 0), chest=(-2, 0, 0)),
        ),
        "arrange": gesture(
            4.0,
            at(0.7, right=keys(-0.3, 0.01), left=keys(-0.14, 0.03), head=(30, 0, -20), chest=(10, 0, -6)),
            at(1.15, right=keys(-0.18, 0.13)),
            at(1.6, right=keys(-0.04, 0.01), left=keys(-0.3, 0.02), head=(32, 0, 12), chest=(11, 0, 6)),
            at(2.1, left=keys(-0.2, 0.12)),
            hold(2.6, 3.2, both=hand((-0.1, 0.42, 1.18), INWARD), head=(28, 8, 0), chest=(10, 0, 0)),
        ),
        "play music": gesture(
            4.4,
            *(at(0.6 + 0.2 * n, right=keys(-0.14 - 0.025 * (n % 9), 0.045 * (n % 2))) for n in range(17)),
            *(at(0.6 + 0.4 * n, left=keys(-0.16 - 0.1 * (n // 2 % 2), 0.08 * (n % 2))) for n in range(9)),
            to_and_fro(0.8, 3.7, 0.95, "chest", (8, 5, 3), (4, -6, -5)),
            to_and_fro(0.8, 3.7, 0.95, "head", (22, 8, 5), (8, -9, -8)),
        ),
        "clean": gesture(
            3.6,
            *(
                at(
                    0.65 + 0.17 * n,
                    right=hand(
                        (-0.14 + 0.11 * (0, 1, 0, -1)[n % 4], 0.43, 1.4 + 0.1 * (1, 0, -1, 0)[n % 4]),
                        AHEAD,
                        (0, 0.3, 1),
                    ),
                )
                for n in range(14)
            ),
            hold(0.7, 2.9, chest=(5, 0, 8), head=(6, 5, -4)),
        ),
        "lock": gesture(
            3.0,
            at(0.75, right=hand((-0.08, 0.44, 1.14), (0.5, 0, -0.8), None, TIPS)),
            hold(1.0, 1.2, right=hand((-0.08, 0.5, 1.14), (0.3, 0, -1), None, TIPS)),
            hold(1.65, 1.85, right=hand((-0.08, 0.5, 1.14), (0.6, 0, 0.8), None, TIPS)),
            at(2.3, right=hand((-0.09, 0.4, 1.15), INWARD, None, TIPS)),
            hold(0.8, 2.2, chest=(12, 0, 8), head=(28, 0, 0)),
        ),
        "touch": gesture(
            2.8,
            at(0.85, right=hand((-0.1, 0.5, 1.3), (0, 0.6, -0.8), None, TIPS)),
            hold(1.3, 1.9, right=hand((-0.1, 0.6, 1.26), (0, 0.5, -0.8), None, TIPS), chest=(7, 0, 9), head=(16, 6, 0)),
        ),
    }


def _dressing() -> dict[str, Authored]:
    hat = gesture(
        3.2,
        at(0.6, both=hand((-0.13, 0.3, 1.32), INWARD)),
        at(1.25, both=hand((-0.13, 0.16, 1.78), INWARD, (0, 0.1, 1))._replace(elbow=(0.8, 0.3, -0.6))),
        hold(1.75, 2.15, both=hand((-0.125, 0.03, 1.72), INWARD, (0, -0.2, 1))._replace(elbow=(0.8, 0.6, -0.5))),
        at(1.3, head=(12, 0, 0)),
        at(2.1, head=(-2, 0, 0)),
        on="Head",
        together=True,
        worn=1.7,
    )
    coat = gesture(
        4.0,
        at(
            0.8,
            right=Arm(70, 50, 20, 70, 0, 0),
            left=Arm(-30, 22, -20, 70, -20, 0),
            chest=(4, 4, -14),
            head=(10, 0, -35),
        ),
        at(1.4, right=Arm(40, 100, 40, 22, -20, 0), chest=(0, 7, -8)),
        at(
            2.1,
            left=Arm(-20, 72, 20, 26, -20, 0),
            right=Arm(30, 24, -30, 120, 20, 10),
            chest=(3, -6, 14),
            head=(10, 0, 35),
        ),
        hold(2.85, 3.3, both=hand((-0.09, 0.16, 1.33), (0.6, -0.8, 0), None, GRIP), chest=(-3, 0, 0), head=(4, 0, 0)),
        to_and_fro(2.6, 3.3, 0.33, "shrug", 14, -2),
        worn=2.0,
    )
    undone = {"take off": backwards(hat, worn=1.5), "take off a coat": backwards(coat, worn=2.0)}
    return {"put on": hat, "put on a coat": coat} | undone


def clips() -> dict[str, Authored]:
    return _at_the_face() | _in_the_hands() | _at_work() | _dressing()
