"""Getting one answer to its reader: where it goes, the progress before it and the charts after it."""
