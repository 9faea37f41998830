"""Actors that react: behaviours, XAML and conversations. They only give directions, and the core never imports them."""
