"""Names for the units of tuning figures. Each is a plain number."""

Metres = float
Seconds = float
Radians = float
MetresPerSecond = float
RadiansPerSecond = float
MetresPerSecondSquared = float
Share = float  # of something that the figure's name or comment gives
