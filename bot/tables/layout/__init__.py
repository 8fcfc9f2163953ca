"""What a sheet holds: a table of rows, or results that were already counted."""
