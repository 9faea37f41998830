"""The words over the viewport: the mode, the microphone, the last phrase and what came of it, and captions."""

import time
from typing import NamedTuple

import bpy

from ...app.state import preferences
from ...app.state.scene_flags import is_recording, mode
from ...app.state.session import Part, part
from ...app.state.status import Message, status
from ...stage.data.timeline import keyed_at
from ..widgets import canvas
from ..widgets.canvas import INK, WHITE, Colour, faded
from ..widgets.text_fitting import sentence, ui_scale, wrapped

_SECONDS_SHOWN = {"quiet": 1.5, "done": 5, "note": 9, "error": 14}
_SECONDS_FADING = 1
_GREY: Colour = (0.65, 0.65, 0.65, 1)
_TONES: dict[str, Colour] = {
    "quiet": _GREY,
    "done": (0.7, 0.9, 0.7, 1),
    "note": (1, 0.85, 0.5, 1),
    "error": (1, 0.55, 0.5, 1),
}
_MODES: dict[str, Colour] = {"Live": (0.16, 0.55, 0.27, 1), "Block": (0.28, 0.45, 0.7, 1)}
_RED: Colour = (0.8, 0.17, 0.17, 1)
_AMBER: Colour = (0.62, 0.4, 0.08, 1)
_POINTING: Colour = (0.6, 0.82, 1, 1)
_PLATE = faded(INK, 0.78)
_MARGIN, _PADDING, _GAP, _WIDEST = 12, 9, 4, 560
_LONGEST_PHRASE = 120  # A whole script can be given at once.
_MOST_LINES = 4  # The panel has the rest.
_ANSWER_WIDTH, _CHIP_HEIGHT = 64, 24


class _Buttons(Part):
    """Where each answer to a guess was last drawn."""

    def __init__(self) -> None:
        self.by_region: dict[int, list[tuple[str, float, float]]] = {}


_buttons = part(_Buttons)


class Room(NamedTuple):
    left: float
    right: float
    bottom: float


def microphone_state() -> str:
    return {
        "off": "Microphone off",
        "starting": "Starting…",
        "listening": "Listening",
        "held": f"Hold {preferences.get().talk_key.replace('_', ' ').title()} to talk",
        "asleep": "Asleep: say “start listening”",
        "line": "Recording the line",
        "deaf": "Paused while a line plays",
    }[status().microphone]


def last_phrase() -> str:
    text = heard.text if (heard := status().heard) else ""
    return f"“{text[:_LONGEST_PHRASE]}{'…' if text[_LONGEST_PHRASE:] else ''}”"


def question() -> str:
    return f"Did you mean “{status().guess}”?"


def answer_under(context: bpy.types.Context, event: bpy.types.Event) -> str | None:
    """The button of the guess that the mouse is over, if any."""
    scale = ui_scale()
    for region in (region for area in context.window.screen.areas for region in area.regions) if status().guess else ():
        for label, left, bottom in _buttons().by_region.get(region.as_pointer(), ()):
            x, y = (event.mouse_x - region.x - left) / scale, (event.mouse_y - region.y - bottom) / scale
            if 0 <= x <= _ANSWER_WIDTH and 0 <= y <= _CHIP_HEIGHT:
                return label
    return None


def opacity(message: Message, now: float) -> float:
    return min(max((message.moment + _SECONDS_SHOWN[message.tone] - now) / _SECONDS_FADING + 1, 0), 1)


def next_change(now: float) -> float | None:
    """Seconds until some words fade, or None if all have gone."""
    shown = [message for message in (status().heard, *status().messages) if message and opacity(message, now)]
    return min((max(m.moment + _SECONDS_SHOWN[m.tone] - now, 0) for m in shown), default=None)


def captions(frame: int) -> list[str]:
    lines = plan.lines if (plan := status().plan) else ()
    return [f"{line.actor}: {line.text}" for line in lines if line.start <= frame - status().first_frame < line.end]


def draw(context: bpy.types.Context) -> None:
    """Stacks upwards from the bottom, so that the mode never moves."""
    room, now = free_room(context), time.monotonic()
    y = room.bottom
    heard = status().heard
    if status().plan or status().wordings or status().microphone != "off" or heard or status().waiting:
        y = _draw_state(context.scene, room, y)
    if status().guess:
        y = _draw_words(question(), room, _draw_answers(context.region, room, y), 15, _TONES["note"])
    else:
        _buttons().by_region.clear()
    if rendering := status().rendering:
        y = _draw_words(f"{rendering.step}. Esc cancels the render.", room, y, 13, _POINTING)
    if status().waiting:
        y = _draw_words(sentence(status().waiting), room, y, 13, _POINTING)
    for message in reversed(status().messages):
        y = _draw_words(sentence(message.text), room, y, 12, faded(_TONES[message.tone], opacity(message, now)))
    if heard:
        alpha = max(opacity(message, now) for message in (heard, *status().messages))
        y = _draw_words(last_phrase(), room, y, 15, faded(WHITE, alpha))
    for caption in captions(keyed_at(context.scene, context.scene.frame_current)):
        y = _draw_words(caption, room, y + _GAP * ui_scale(), 18, (1, 0.96, 0.75, 1))


def free_room(context: bpy.types.Context) -> Room:
    """The part of the viewport that no toolbar, sidebar, header or shelf lies over."""
    view, margin = context.region, _MARGIN * ui_scale()
    left, right, bottom = 0, view.width, 0
    for region in context.area.regions:
        x, y = region.x - view.x, region.y - view.y
        over = x < view.width and x + region.width > 0 and y < view.height and y + region.height > 0
        if not over or min(region.width, region.height) <= 1:
            continue
        if region.alignment == "LEFT":
            left = max(left, x + region.width)
        elif region.alignment == "RIGHT":
            right = min(right, x)
        elif region.alignment == "BOTTOM":
            bottom = max(bottom, y + region.height)
    return Room(left + margin, right - margin, bottom + margin)


def _draw_state(scene: bpy.types.Scene, room: Room, y: float) -> float:
    scale, on = ui_scale(), status().microphone != "off"
    height, padding, gap = _CHIP_HEIGHT * scale, _PADDING * scale, _GAP * scale
    chips = [(mode(scene).upper(), _MODES[mode(scene)], WHITE)]
    if is_recording(scene):
        chips.append(("REC", _RED, WHITE))
    ground = {"line": _RED, "asleep": _AMBER}.get(status().microphone, _PLATE)
    chips.append((microphone_state(), ground, WHITE if on else _GREY))
    widths = [canvas.text_width(text, 12) + 2 * padding for text, _, _ in chips]
    widths[-1] += on * 28 * scale
    x = (room.left + room.right - sum(widths) - gap * (len(chips) - 1)) / 2
    for (text, ground, ink), width in zip(chips, widths, strict=True):
        canvas.plate(x, y, width, height, ground)
        canvas.write(text, x + padding, y + height / 2, 12, ink)
        x += width + gap
    if on:
        _draw_level(x - gap - padding - 20 * scale, y + 6 * scale)
    return y + height + gap


def _draw_answers(region: bpy.types.Region, room: Room, y: float) -> float:
    scale, middle = ui_scale(), (room.left + room.right) / 2
    width, height, gap = _ANSWER_WIDTH * scale, _CHIP_HEIGHT * scale, _GAP * scale
    _buttons().by_region[region.as_pointer()] = buttons = [
        ("Yes", middle - gap / 2 - width, y),
        ("No", middle + gap / 2, y),
    ]
    for label, x, _ in buttons:
        canvas.plate(x, y, width, height, _MODES["Block"] if label == "Yes" else _PLATE)
        canvas.write(label, x + (width - canvas.text_width(label, 13)) / 2, y + height / 2, 13, WHITE)
    return y + height + gap


def _draw_level(x: float, y: float) -> None:
    scale = ui_scale()
    for bar in range(5):
        left, top = x + bar * 4 * scale, y + (4 + 2 * bar) * scale
        corners = [(left, y, 0), (left + 3 * scale, y, 0), (left + 3 * scale, top, 0), (left, top, 0)]
        canvas.fill(corners, (0.45, 0.9, 0.5, 1) if status().level > (bar + 0.5) / 5 else faded(WHITE, 0.25))


def _draw_words(text: str, room: Room, y: float, size: float, colour: Colour) -> float:
    """Centred on a plate that rests on `y`. Returns where the next may rest."""
    scale = ui_scale()
    padding, pitch = _PADDING * scale, 1.35 * size * scale
    widest = min(room.right - room.left, _WIDEST * scale) - 2 * padding
    if not colour[3] or widest < 4 * pitch or not text.strip():
        return y
    lines = wrapped(text.split(), widest, lambda line: canvas.text_width(line, size))
    if len(lines) > _MOST_LINES:
        lines = [*lines[: _MOST_LINES - 1], "…"]
    widths = [canvas.text_width(line, size) for line in lines]
    middle, height = (room.left + room.right) / 2, len(lines) * pitch + padding
    canvas.plate(middle - max(widths) / 2 - padding, y, max(widths) + 2 * padding, height, faded(_PLATE, colour[3]))
    for number, (line, width) in enumerate(zip(lines, widths, strict=True)):
        canvas.write(line, middle - width / 2, y + height - padding / 2 - (number + 0.5) * pitch, size, colour)
    return y + height + _GAP * scale
