"""A plan to Blender data, the set back to plain data, and rendering."""

MARK = "voice_director"  # The custom property on all that we make, which says what the thing is.
ALIAS = "voice_director_alias"  # The custom property that holds what an object is called aloud.
# Where an actor (x, y, heading, and z unless that is 0) or a prop (x, y, z) was before it was animated, in metres.
HOME = "voice_director_home"
