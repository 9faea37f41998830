"""The mannequin and the animator's own rigs, and our clips as their actions."""
