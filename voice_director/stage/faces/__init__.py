"""Faces, the mannequin's and the user's: moods, lips, blinks and eyes."""
