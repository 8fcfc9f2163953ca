"""An answer as HTML: a report to hand on, and a reply in a notebook.

`document` gathers what the page says, `drawing` places what its charts show, and `templates/` lays both out.
"""

from bot.render.report.document import page
from bot.render.report.provenance import checksums

__all__ = ["checksums", "page"]
