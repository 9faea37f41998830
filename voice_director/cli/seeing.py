"""What the command line sees: a film of the audience, and `calibrate`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..base.delivering import delivered, telling_what_is_kept
from ..tracking import require_opencv
from .notes import note
from .outputs import progress_bar

if TYPE_CHECKING:
    from ..tracking.seen import Sightings


def watched(film: Path, camera_file: Path | None) -> "Sightings":
    require_opencv()
    from ..tracking.camera_file import Camera, file_beside, read_camera
    from ..tracking.films import watch

    camera_file, notes = camera_file or file_beside(film), list[str]()
    camera = read_camera(camera_file) if camera_file else Camera()
    with progress_bar("Watching") as bar:
        seen = watch(film, camera, notes.append, lambda share: bar.update(share - bar.n))
    for text in notes:
        note(text)
    people = len({each.number for moment in seen.people for each in moment})
    print(f"Saw {people} {'person' if people == 1 else 'people'} in {seen.seconds:.1f} s of film.")
    return seen


def calibrate(pictures: list[Path], out: Path | None, corners: list[int], square: float) -> None:
    """Calibrate a stereo camera from pictures of a chessboard."""
    require_opencv()
    from ..tracking.camera_file import Camera, read_camera, written
    from ..tracking.chessboard import Chessboard

    camera = read_camera(out) if out and out.exists() else Camera()
    board = Chessboard((corners[0], corners[1]), square / 1000)
    for path in board.add_files(pictures):
        note(f"{path}: the whole board does not show in both views.")
    calibration = board.calibration()
    print(f"Calibrated from {len(board.views)} pairs: {calibration}.")
    if out:
        with telling_what_is_kept(note), delivered(out) as draft:
            draft.write_text(written(replace(camera, baseline=None, calibration=calibration)), encoding="utf-8")
        print("Wrote", out)
