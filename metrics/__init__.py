"""Numbers in, numbers out: no files, no prose, no Slack. Start with `evaluate`."""

from metrics.evaluation import evaluate
from metrics.goal import Cut, Goal
from metrics.report import Report
from metrics.values import ClassSummary, Counts, Estimate, Rates, Summary

__all__ = ["ClassSummary", "Counts", "Cut", "Estimate", "Goal", "Rates", "Report", "Summary", "evaluate"]
