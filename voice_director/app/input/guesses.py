"""A doubtful phrase, offered until it is accepted, dismissed or stale."""

import time
from collections.abc import Callable

from ...speech.hearing import GUESS_STANDS, Guess, Heard
from ..state.status import redraw, status

_NO_DIRECTION = "Heard, but not as a direction."


class Offer:
    """`on_close` tells the listener, so that a later spoken "yes" accepts nothing."""

    def __init__(self, on_close: Callable[[], None]) -> None:
        self._on_close = on_close
        self._guess: Guess | None = None
        self._lapses = 0.0

    def make(self, guess: Guess) -> None:
        if not guess.directions:
            self._guess, status().guess = None, ""  # As after "no". The listener has dropped it too.
            status().forget(_NO_DIRECTION)
            return status().tell("quiet", _NO_DIRECTION)
        self._guess, self._lapses = guess, time.monotonic() + GUESS_STANDS
        status().heard = None
        status().messages.clear()
        status().guess, status().guess_began = guess.text, guess.directions[0].start
        redraw()

    def close(self) -> tuple[Heard, ...]:
        """Returns what was on offer. The directions keep their times, so they find the clicks made for them."""
        guess, self._guess = self._guess, None
        if guess is None:
            return ()
        self._on_close()
        status().guess = ""
        redraw()
        return guess.directions

    def settled_by(self, clicks: list[float]) -> tuple[Heard, ...]:
        """Closes it, if clicks at those moments leave no doubt of what was said."""
        if settled := self._guess.settled_by(clicks) if self._guess else ():
            self.close()
        return settled

    def watch(self) -> None:
        """Any other phrase takes the offer off the screen, however it was given."""
        if not status().guess or time.monotonic() > self._lapses:
            self.close()
