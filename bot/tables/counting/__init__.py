"""The pass over the rows: they are counted into cells, their labels are cleaned and checked, and some are left out."""
