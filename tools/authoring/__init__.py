"""Authors the built-in clips from key poses and gait figures. See docs/maintainers/verbs.md."""
