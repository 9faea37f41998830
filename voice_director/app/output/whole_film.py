"""Every scene of the open file's film, ready to be rendered."""

from collections.abc import Generator

import bpy

from ...base.errors import DirectorError
from ...stage.data import take_texts
from ...stage.film.film_scenes import film_scenes
from ...stage.rendering.reels import Reel
from ...stage.rendering.stills import Progress
from ..state.status import status
from ..take.follow_edits import catch_up
from ..take.open_take import open_take
from .renders import reel_of


def all_reels(shown: bpy.types.Scene) -> Generator[Progress, None, list[Reel]]:
    """Each is brought up to date first, as its set may have been moved in another scene."""
    reels, scenes = [], [scene for scene, _ in film_scenes() if take_texts.current(scene)]
    for done, scene in enumerate(scenes):
        yield Progress(done, len(scenes), "Reading scene")
        try:
            catch_up(scene)
            production = open_take().production(scene)
            plan = status().plan
            assert plan
            reels.append(reel_of(scene, production, plan))
        except DirectorError as error:
            raise DirectorError(error.cause, error.file or scene.name, error.line) from None
        finally:
            open_take().production(shown)
    return reels
