"""The eXtensible Animation Markup Language of Li, Liao and Liao."""
