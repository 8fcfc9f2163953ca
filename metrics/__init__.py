"""Numbers in, numbers out: no files, no prose, no Slack. Start with `evaluate`."""

from metrics.evaluation import evaluate
from metrics.goal import Cut, Goal
from metrics.report import Report
from metrics.values import Counts, Estimate, Rates

__all__ = ["Counts", "Cut", "Estimate", "Goal", "Rates", "Report", "evaluate"]
