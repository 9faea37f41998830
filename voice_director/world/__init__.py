"""The set as plain data: places, ground, seats and surfaces."""
