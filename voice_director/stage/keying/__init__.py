"""Writing our keys and strips round the animator's."""
