"""Sound to the grammar's sentences, by Moonshine or Vosk."""
