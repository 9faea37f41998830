"""What a measurement reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """`ratio` is against something else timed in the same run, or against a frame. `detail` gives the raw figures."""

    work: str
    ratio: float
    detail: str
    at_most: float | None = None
    at_least: float | None = None

    @property
    def holds(self) -> bool:
        return self.ratio <= (self.at_most or self.ratio) and self.ratio >= (self.at_least or self.ratio)
