"""Waiting on a condition. The time limit only ends a test that has already failed, so it is long."""

import time

import pytest

PATIENCE = 120  # seconds


def wait_for(condition, explain=lambda: ""):
    deadline = time.monotonic() + PATIENCE
    while True:
        last_chance = time.monotonic() > deadline
        if value := condition():
            return value
        if last_chance:
            pytest.fail(f"waited {PATIENCE} s in vain. {explain()}")
        time.sleep(0.005)
