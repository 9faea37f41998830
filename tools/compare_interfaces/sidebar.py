"""Works the Director tab by hand. Looking for a label is free; whatever the hand does to reach it is counted."""

from tests.viewport.studio import Studio

from .hand import Hand
from .scripts import Button, Dialog
from .sight import Box, Sight

_REGION = "next(region for region in viewport()['area'].regions if region.type == 'UI')"
_FLICK, _MOST_FLICKS = 3, 20  # notches of the wheel between two looks
_GROUP_INDENT = 50  # tells the group "Set and Cast" from the panel of that name
_OPTIONS_INSET = 49  # from the sidebar's right edge to a row's options button
_FIELD_OFFSET = 110  # from a dialog's label to its field


class Sidebar:
    def __init__(self, studio: Studio, hand: Hand) -> None:
        """Shows the tab, as it is in a new file."""
        self._hand, self._sight = hand, Sight(studio)
        self._open = {"Travel"}
        studio.ask("setattr(viewport()['area'].spaces.active, 'show_region_ui', True)")
        studio.settle()
        studio.ask(f"setattr({_REGION}, 'active_panel_category', 'Director'), {_REGION}.tag_redraw()")
        studio.settle()
        x, y, width, height = studio.ask(f"[getattr({_REGION}, name) for name in ('x', 'y', 'width', 'height')]")
        screen = studio.ask("viewport()['window'].height")
        self._box = Box(x, screen - y - height, x + width, screen - y)

    def press(self, button: Button) -> None:
        self._hand.click(*self._reach(button))

    def fill(self, dialog: Dialog) -> None:
        _, row = self._reach(dialog.beside)
        self._hand.click(self._box.right - _OPTIONS_INSET, row)
        if not (label := self._sight.find(dialog.field, self._box)):
            raise RuntimeError(f"No dialog with {dialog.field} opened beside {dialog.beside.label}.")
        self._hand.click(label[0] + _FIELD_OFFSET, label[1])
        self._hand.type(*str(dialog.number), "Return", "Return")  # one for the field, and one for the dialog

    def _reach(self, button: Button) -> tuple[int, int]:
        if button.group:
            self._unfold("Buttons", self._box)
            self._unfold(button.group, self._box._replace(left=self._box.left + _GROUP_INDENT))
        return self._scroll_to(button.label, self._box, button.above)

    def _unfold(self, heading: str, box: Box) -> None:
        if heading not in self._open:
            self._hand.click(*self._scroll_to(heading, box, up=False))
            self._open.add(heading)

    def _scroll_to(self, label: str, box: Box, up: bool) -> tuple[int, int]:
        for _ in range(_MOST_FLICKS):
            if found := self._sight.find(label, box):
                return found
            if not self._box.left < self._hand.at[0] < self._box.right:
                self._hand.point((box.left + box.right) // 2, (box.top + box.bottom) // 2)
            self._hand.scroll(_FLICK, up)
        raise RuntimeError(f"Scrolling {'up' if up else 'down'} did not show {label}.")
