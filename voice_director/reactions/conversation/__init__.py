"""XAML-V: forms in which an actor asks, listens and branches."""
