"""Reading a plan, for the planner's tests."""

import numpy as np

from voice_director.maths.curves import on_floor

ONE, TWO, FPS = "Character One", "Character Two", 24
APART = "Place character two here (5, 0). "


def path(plan, actor=ONE):
    return on_floor(plan.actors[actor].root.at(np.arange(plan.last_frame + 1)))


def speed(plan, seconds, actor=ONE):
    return abs(np.diff(path(plan, actor)))[round(seconds * FPS)] * FPS


def turned(plan, actor=ONE):
    return np.degrees(plan.actors[actor].root.samples[-1, 2])


def verbs(plan, actor=ONE):
    return [strip.clip.verb for strip in plan.actors[actor].strips if strip.clip.verb != "idle"]


def strip(plan, verb, actor=ONE):
    performance = plan.actors[actor]
    return next(strip for strip in (*performance.strips, *performance.layers) if strip.clip.verb == verb)
