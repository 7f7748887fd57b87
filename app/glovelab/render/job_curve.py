"""The loss curve in a job's panel."""

import math
from collections.abc import Sequence

from glovelab.jobs.job_records import Job


def loss_curve(job: Job) -> str:
    """Return the points of an SVG polyline in a box of 100 by 100: x is progress, and y is the log loss."""
    log_losses = [math.log(max(point.loss, 1e-300)) for point in job.losses]
    top, span = max(log_losses), max(log_losses) - min(log_losses) or 1
    xs = _rescale([point.number for point in job.losses], 100 * job.progress)
    return " ".join(f"{x:.2f},{4 + 92 * (top - y) / span:.2f}" for x, y in zip(xs, log_losses, strict=True))


def _rescale(numbers: Sequence[int], width: float) -> list[float]:
    """Return ascending `numbers` scaled linearly to run from 0 to `width`."""
    return [width * (number - numbers[0]) / (numbers[-1] - numbers[0] or 1) for number in numbers]
