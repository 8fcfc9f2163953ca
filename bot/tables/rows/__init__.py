"""Back to single rows after the matrix, for lists and weak spots, and for rows that have no outcome yet."""
