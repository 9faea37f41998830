"""The panels and operators that direct and edit a take."""
