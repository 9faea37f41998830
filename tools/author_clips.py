"""Writes the built-in clips and their catalogue. Run it from the checkout: python -m tools.author_clips"""

import argparse
from pathlib import Path

from tools.authoring import (
    business,
    chairs,
    feelings,
    gaits,
    gestures,
    jumps,
    kneeling,
    leaning,
    lying,
    pairs,
    props,
    reactions,
    resting,
    surfaces,
    touches,
    whole_body,
    writing,
)
from tools.authoring.keys import Authored
from voice_director.base import files


def authored() -> dict[str, Authored]:
    groups = (resting, chairs, kneeling, lying, leaning, gaits, jumps, props, surfaces, pairs, gestures, reactions)
    more = (feelings, business, touches, whole_body)
    return {verb: clip for group in (*groups, *more) for verb, clip in group.clips().items()}


def write(library: Path) -> None:
    clips = authored()
    texts = {library / "built_in" / writing.file_name(verb): writing.bvh(clip) for verb, clip in clips.items()}
    for path, text in (texts | {library / "built_in.toml": writing.catalogue(clips)}).items():
        with files.written_whole(path) as draft:
            draft.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=files.MOTION_LIBRARY, help="the library folder to write into")
    write(parser.parse_args().out)
