import pytest


@pytest.fixture
def window(settings, screen):
    settings.scratch_voices = False
    return screen
