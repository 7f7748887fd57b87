"""The dot product and the cosine similarity of two vectors in the plane."""

import math
from typing import Annotated, Any

from pydantic import Field

from glovelab.pipeline.controls import Control
from glovelab.pipeline.settings import WidgetSettings
from glovelab.plotting.angle_drawing import PLANE, AngleDrawing
from glovelab.plotting.scales import Scale
from glovelab.widgets import Result, widget


def _coordinate(default: float, scale: Scale, description: str) -> Any:
    return Field(default, ge=scale.low, le=scale.high, description=description)


class DotSettings(WidgetSettings):
    a1: Annotated[float, Control("a, across", step=0.1)] = _coordinate(4, PLANE.x, "a's first coordinate.")
    a2: Annotated[float, Control("a, up", step=0.1)] = _coordinate(1, PLANE.y, "a's second coordinate.")
    b1: Annotated[float, Control("b, across", step=0.1)] = _coordinate(2, PLANE.x, "b's first coordinate.")
    b2: Annotated[float, Control("b, up", step=0.1)] = _coordinate(3, PLANE.y, "b's second coordinate.")


class DotResult(Result):
    a: list[float] = Field(description="The first vector.")
    b: list[float] = Field(description="The second vector.")
    lengths: list[float] = Field(description="The length of a, and that of b.")
    dot_product: float = Field(description="The sum of the products of their coordinates.")
    cosine: float | None = Field(description="Their cosine similarity. Null if either has no length.")
    angle: float | None = Field(description="The angle between them in degrees. Null with the cosine.")
    projection: float | None = Field(
        description="The signed length of b's projection on the line of a. Null with the cosine."
    )

    def drawing(self) -> AngleDrawing:
        return AngleDrawing(self.a, self.b, self.projection or 0)


@widget("dot", "The dot product of two vectors", folded="a1 a2 b1 b2", picture_first=True)
def dot(settings: DotSettings) -> DotResult:
    """Two vectors in the plane, with their dot product, their angle and their cosine similarity."""
    a, b = [settings.a1, settings.a2], [settings.b1, settings.b2]
    lengths = [math.hypot(*a), math.hypot(*b)]
    product, scale = a[0] * b[0] + a[1] * b[1], lengths[0] * lengths[1]
    # Rounding gives a right angle a cosine of exactly 0, and parallel vectors one of exactly 1.
    cosine = round(product / scale, 12) if scale > 1e-100 else None
    return DotResult(
        a=a,
        b=b,
        lengths=lengths,
        dot_product=round(product, 12),
        cosine=cosine,
        angle=None if cosine is None else math.degrees(math.acos(cosine)),
        projection=None if cosine is None else cosine * lengths[1],
    )
