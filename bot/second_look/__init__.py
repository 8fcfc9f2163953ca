"""A second look at the rows behind a report: to list some of them, or to search them for weak spots."""
