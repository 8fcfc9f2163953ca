"""What `by=` divides the rows by, where that is not simply one column's values: periods, ranges or several columns."""
