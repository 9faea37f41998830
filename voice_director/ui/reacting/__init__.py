"""Behaviours, conversations and XAML in the viewport. The rest of the interface meets them only in `companions`."""

from ...app.state import companions
from . import audience, operators, overlay, panel, show_mode

_MODULES = operators, panel, audience, overlay, show_mode


def _driver() -> companions.Companion:
    from ...app.reacting.driver import Driver

    return Driver()


def register() -> None:
    for module in _MODULES:
        module.register()
    companions.join(_driver)


def unregister() -> None:
    if companions.present().keeps_rolling:
        from ...app.take.playback import playback

        playback().stop()  # while it still knows that there is something to cut
    companions.join(companions.Companion)
    for module in reversed(_MODULES):
        module.unregister()
