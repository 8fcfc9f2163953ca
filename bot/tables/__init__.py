"""Files and pasted tables to tallies, with an account of every row and column.

`reader` joins up the steps. In `planning`, `sources` finds the table, `join` makes one of several, and `roles` makes
its `Plan`. In `full_pass`, `scan` counts the rows into `cells`, `cleaning` settles their labels, `selection` keeps
those that count, and `parts` takes stacked results apart. `tallies` numbers them, and `account` says what was done.
"""
