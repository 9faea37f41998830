"""A plan to Blender data, the set back to plain data, and rendering."""

MARK = "voice_director"  # The custom property on all that we make, which says what the thing is.
ALIAS = "voice_director_alias"  # The custom property that holds what an object is called aloud.
