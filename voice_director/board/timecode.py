"""Frames as an editor reads them."""


def timecode(frame: int, fps: float) -> str:
    """Hours, minutes, seconds and frames from the take's start, with no dropped frames."""
    seconds, frames = divmod(frame, max(round(fps), 1))
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}:{frames:02}"
