"""Each use case, once, for the viewport and the command line alike."""
