"""Behaviours before a camera, given who stands where."""

import numpy as np
import pytest

from voice_director.app.batch.staging import Job
from voice_director.direction.acts import Move, Say, Wait
from voice_director.reactions.audience import Audience, Viewpoint
from voice_director.reactions.behaviours.library import load_behaviours
from voice_director.stage.edits.handles import dragged
from voice_director.tracking.seen import Seen, Sightings


def sightings(seconds, *people, jitter=0.0):
    """Each is a list of (seconds, right, ahead)."""
    times, random = np.arange(0, seconds, 0.1).tolist(), np.random.default_rng(0)

    def at(t):
        for number, (when, *places) in enumerate((np.transpose(each) for each in people), 1):
            if when[0] <= t <= when[-1]:
                yield Seen(number, *(np.interp(t, when, each) + random.normal(0, jitter) for each in places))

    return Sightings(tuple(times), tuple(tuple(at(t)) for t in times), seconds)


def staged(tmp_path, script, film, **options):
    (path := tmp_path / "script.txt").write_text(script)
    with Job(path, lambda *_: None, print, film=film, **options).staged() as done:
        return done


def given(done, kind):
    return [each for each in done.production.take.directions if isinstance(each.act, kind)]


def test_two_who_stand_together_are_each_greeted_once(tmp_path):
    film = sightings(15, [(1, -1, 3), (15, -1, 3)], [(2, 1, 4), (15, 1, 4)])
    assert len(given(staged(tmp_path, "Greet whoever comes near.", film), Say)) == 2


def test_the_camera_stays_where_it_was_while_the_actor_mirrors(tmp_path):
    done = staged(tmp_path, "Mirror the visitor.", sightings(12, [(0, 0, 4), (2, 0, 4), (4, 2, 3), (12, 2, 3)]))
    assert done.plan.actors["Character One"].root.final[:2] == pytest.approx([-2, -1], abs=0.1)


def test_follow_me_gives_a_mark_at_each_corner_that_can_be_dragged(tmp_path):
    path = [(0, 0, 2), (1, 0, 2), (3, 0, 5), (5, 2, 5), (8, 2, 5), (9.5, 2, 3), (11, 2, 5), (20, 2, 5)]
    done = staged(tmp_path, "Follow me.", sightings(20, path, jitter=0.04))
    marks = [each.marks[0] for each in given(done, Move)]
    assert np.array(marks) == pytest.approx(np.array([(0, -2), (0, -5), (-2, -5), (-2, -3), (-2, -5)]), abs=0.3)
    assert done.plan.actors["Character One"].root.final[:2] == pytest.approx([-2, -5], abs=0.3)
    done.scene.objects["Mark 3"].location.x = -4
    ((moved,),) = dragged(done.scene, done.production.take.directions).values()
    assert moved.marks[0] == (-4, marks[2][1])


def test_a_behaviour_outlasts_a_guest_who_has_gone_and_may_keep_the_words_follow_me(tmp_path):
    (tmp_path / "host.behaviour.yaml").write_text(
        "format: 1\nstart: follow me\nstop: enough\nvalues:\n  guest: nothing\nstates:\n"
        "  a:\n    next:\n      - when: visitor\n        set:\n          guest: visitor\n        go: b\n"
        "  b:\n    next:\n      - when: not visitor\n        go: c\n"
        '  c:\n    do:\n      - face {guest}\n      - say "Goodbye."\n'
    )
    done = staged(tmp_path, "Follow me.", sightings(5, [(1, 0, 3), (2, 0, 3)]), library=tmp_path)
    assert [each.act.text for each in given(done, Say)] == ["Goodbye."]


def test_a_passer_by_does_not_take_the_visitors_place_but_one_who_stays_nearer_does():
    audience, visitors = Audience(Viewpoint((0, 0), 0)), []
    film = sightings(12, [(0, 0, 4), (12, 0, 4)], [(1, -2, 1.5), (2.5, 2, 1.5)], [(5, 0, 2), (12, 0, 2)])
    for seconds in range(12):
        audience.look(film.at(seconds), seconds)
        visitors.append(audience.visitor)
    assert visitors == [1] * 7 + [3] * 5


def test_an_actor_who_lags_still_pauses_where_the_walker_did(tmp_path):
    done = staged(tmp_path, "Follow me.", sightings(8, [(0, 0, 6), (0.5, 0, 6), (2.5, 2, 6), (5, 2, 6), (7, 2, 4)]))
    acts = [each.act for each in given(done, Move | Wait)]
    assert [type(each) for each in acts[:4]] == [Move, Move, Wait, Move] and acts[2].seconds == pytest.approx(
        2.5, abs=0.5
    )


def test_a_behaviour_that_listens_for_follow_me_keeps_the_words(tmp_path):
    (tmp_path / "dog.behaviour.yaml").write_text(
        "format: 1\nstart: be a dog\nstop: enough\nstates:\n  a:\n    next:\n      - heard: follow me\n        go: a\n"
    )
    assert "follow me" in load_behaviours() and "follow me" not in load_behaviours([tmp_path])
