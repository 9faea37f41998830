"""Reading typed free wording, against staging it."""

import time
from collections.abc import Iterator
from statistics import median

import bpy

from voice_director.app.production import Production
from voice_director.direction.take import Take
from voice_director.language.reading.context import Context
from voice_director.language.script import parse_script
from voice_director.motion.library.library import Library
from voice_director.stage.set.survey import survey

from .rows import Row

_SENTENCES = (
    "could you take {} steps to your left",
    "have character two come forward {} feet",
    "turn right about {}0 degrees, please",
    "give us a big wave, then back up {} paces",
    "wait {} seconds and then take a load off",
    "okay, on your feet and walk {} metres upstage",
)


def measure() -> Iterator[Row]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    production = Production(survey(scene := bpy.context.scene), Library(), Take())
    reading, staging = [], []
    for text in (each.format(number) for number in range(2, 8) for each in _SENTENCES):
        began = time.process_time()
        context = Context.of(production.grammar, production.take.directions)
        directions = parse_script(text, production.grammar, context=context).directions
        reading.append(time.process_time() - began)
        production.play(directions)
        production.stage(scene)
        bpy.context.view_layer.update()
        staging.append(time.process_time() - began - reading[-1])
    ours, theirs = median(reading), median(staging)
    detail = f"{1e3 * ours:.1f} ms against {1e3 * theirs:.0f} ms"
    yield Row("Reading a sentence of free wording, against staging it", ours / theirs, detail, at_most=0.1)
