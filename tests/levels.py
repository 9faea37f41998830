"""Sets with more than one level. Each stands on the plane z = 0, and its upper floor is at UPPER."""

import numpy as np

from voice_director.world.pieces.things import box
from voice_director.world.scenery import Thing

RISE, TREAD, UPPER = 0.175, 0.28, 2.8


def joined(name, things):
    return Thing(name, np.concatenate([thing.triangles for thing in things]))


def turned(thing, degrees, about=0j):
    flat = (thing.triangles[..., 0] + 1j * thing.triangles[..., 1] - about) * np.exp(1j * np.radians(degrees)) + about
    return Thing(thing.name, np.stack([flat.real, flat.imag, thing.triangles[..., 2]], axis=-1))


def flight(count, x=0, y=0, z=0, width=1, rise=RISE, tread=TREAD, thick=None):
    """Climbs along +X. With a thickness, it is open planks."""
    tops = [(x + step * tread, z + (step + 1) * rise) for step in range(count)]
    nose = 0.03 if thick else 0
    return [box("Step", at - nose, y, at + tread, y + width, top - thick if thick else 0, top) for at, top in tops]


def straight(**options):
    stairs = flight(round(UPPER / options.get("rise", RISE)), **options)
    end = stairs[-1].bounds[1, 0]
    return joined("Stairs", stairs), box("Loft", end, -3, end + 4, 4, UPPER - 0.2, UPPER)


def switchback():
    """Up along +X to a landing and back, so that the loft is over the ground at the foot."""
    run = 8 * TREAD
    back = turned(joined("Upper flight", flight(8, 0, 1.1, 8 * RISE, thick=0.05)), 180, complex(run / 2, 1.6))
    landing = box("Landing", run, 0, run + 1.1, 2.1, 8 * RISE - 0.1, 8 * RISE)
    return *flight(8, thick=0.05), landing, back, box("Loft", -4, -2, 0, 4, UPPER - 0.2, UPPER)


def spiral():
    """Three quarters of a turn round the origin, from +X to -Y."""
    step = 270 / 16
    treads = []
    for number in range(16):
        plank = box("Tread", 0.1, -0.5, 1.45, 0.5, (number + 1) * RISE - 0.05, (number + 1) * RISE).triangles
        plank[..., 1] *= plank[..., 0] * np.radians(step) * 1.1
        treads.append(turned(Thing("Tread", plank), (number + 0.5) * step))
    loft = box("Loft", 0, -4, 4, -0.1, UPPER - 0.1, UPPER)
    return joined("Stairs", treads), box("Post", -0.08, -0.08, 0.08, 0.08, 0, 4), loft


def land(height, reach=20, cell=0.5):
    """Terrain: one skin, with `height` a function of x and y."""
    x, y = np.meshgrid(*[np.arange(-reach, reach + cell / 2, cell)] * 2)
    points = np.stack([x, y, height(x, y) + 0 * x], axis=-1)
    a, b, c, d = points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]
    return Thing("Land", np.concatenate([np.stack(each, axis=2).reshape(-1, 3, 3) for each in ((a, b, c), (a, c, d))]))


def ramp():
    slab = box("Ramp", 0, 0, 10, 1.5, -0.1, 0).triangles
    slab[..., 2] += slab[..., 0] * UPPER / 10
    return Thing("Ramp", slab), box("Loft", 10, -3, 14, 4, UPPER - 0.2, UPPER)
