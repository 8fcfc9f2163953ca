"""How to know each tool's printout, and what that tells about its matrix. A new tool is one more entry."""

import re

from metrics.records import Struct

REPORT_HEADER = re.compile(r"precision[ \t|]++recall[ \t|]++f1[-_ ]?(?:score)?[ \t|]++support", re.IGNORECASE)


class Tool(Struct, frozen=True):
    name: str
    signature: str  # a pattern for the matrix's header, or a line just above it
    rows_are: str
    positive: str | None = None  # a pattern, below the matrix, whose group is the positive class


TOOLS = (
    Tool("caret", r"Confusion Matrix and Statistics", "predicted", r"'Positive' Class : (.+)"),
    Tool("Weka", r"<-+ classified as", "actual"),
    Tool("RapidMiner", r"ConfusionMatrix:\s{1,9}True:", "predicted", r"\(positive class: ([^)\n]{1,200})\)"),
    Tool("H2O", r"Confusion Matrix \((?:Act/Pred|vertical: actual)|\bError[ \t]{1,40}Rate\n.{0,200}\d/\d", "actual"),
    Tool("randomForest", r"\bclass\.error\b", "actual"),
)


def tool_in(text: str) -> Tool | None:
    return next((tool for tool in TOOLS if re.search(tool.signature, text)), None)
