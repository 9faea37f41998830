"""Whether a sound is speech. The model and its LICENSE are unchanged from the silero-vad 6.2.0 package."""
