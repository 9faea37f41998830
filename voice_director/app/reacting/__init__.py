"""Behaviours, conversations and XAML in the viewport. The other use cases meet them only in `companions`."""
