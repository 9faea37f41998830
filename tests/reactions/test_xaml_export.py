"""A take that is written as XAML reads back as the same animation."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reactions.xaml_stage import bend, load, planned, play
from tests.takes import built_in, directions_of, random_script
from voice_director.base.errors import DirectorError
from voice_director.direction.acts import Direction, Say
from voice_director.direction.take import Take
from voice_director.language.grammar.grammar import load_grammar
from voice_director.reactions.xaml.export import write_xaml
from voice_director.reactions.xaml.hanim import WRITTEN
from voice_director.reactions.xaml.player import load_xaml

SAMPLE = Path(__file__).parents[1] / "formats" / "take-1.xaml"


def read_back(folder, take):
    return load(folder, write_xaml(take, load_grammar())).header


def shown(plan):
    frames = np.arange(plan.last_frame + 1)
    tracks = [track for each in plan.actors.values() for track in (each.root, *each.feet, *each.hands)]
    strips = [(s.clip.verb, s.start, s.end) for each in plan.actors.values() for s in (*each.strips, *each.layers)]
    moved = [track.at(frames).tolist() for track in (*tracks, *(prop.place for prop in plan.props))]
    return moved, strips, plan.lines, [shot.start for shot in plan.shots]


@pytest.mark.parametrize("seed", range(2))
def test_a_random_take_gives_the_same_plan(tmp_path, seed):
    take = Take(directions_of(random_script(seed, 5) + "\nwander. action"), seed)
    assert shown(planned(read_back(tmp_path, take))) == shown(planned(take))


@settings(max_examples=10)
@given(seed=st.integers(0, 10**6), words=st.text(min_size=1), at=st.none() | st.floats(0, 3600))
def test_every_direction_and_any_words_read_back(tmp_path_factory, seed, words, at):
    directions = (*directions_of(random_script(seed)), Direction(Say(f'<a href="x">&amp;]]> {words}.'), at=at))
    take = Take(directions, seed, "capture", (("Character Two", 'Sir "K" <&>'),), -5)
    assert read_back(tmp_path_factory.getbasetemp(), take) == take


def test_written_clips_keep_their_keys_on_every_joint(tmp_path):
    nodes = "".join(bend(joint=name).replace("1 0 0", "1 2 -3") for name in WRITTEN.values())
    nodes += '<AnimNode target="HumanoidRoot"><PositionInterpolator key="0 1" keyValue="0 0 0 .1 -.2 .3"/></AnimNode>'
    take = play(tmp_path, f'<AnimItem cycle="700" loops="2">{nodes}</AnimItem>')
    back = read_back(tmp_path, take)
    assert back.directions == take.directions
    (clip,), (again,) = take.written, back.written
    for (joint, keys), (same, others) in zip(clip.turns + clip.shifts, again.turns + again.shifts, strict=True):
        assert joint == same and np.array(others) == pytest.approx(np.array(keys), abs=3e-6)


def test_format_1_is_still_read_and_written(tmp_path):
    take = load_xaml(SAMPLE, load_grammar(), built_in(), "Character One").header
    assert [(line.text, line.recording) for line in planned(take).lines] == [
        ("Over here & <quick>.", str(SAMPLE.with_name("over-here.flac")))
    ]
    assert replace(take, directions=(), written=()) == Take((), 7, "built-in", (("Character One",) * 2,), 10)
    assert [each.at for each in take.directions] == [None] * 4 + [0.5, 2.5, 1]
    assert write_xaml(take, load_grammar()).splitlines()[7:] == SAMPLE.read_text(encoding="utf-8").splitlines()[7:]
    with pytest.raises(DirectorError, match="format 3, newer than format 2"):
        load(tmp_path, '<AnimItem take="3"><Unheard/></AnimItem>')
