"""Files and pasted tables to tallies, with an account of every row and column.

`reader` joins up the steps. `sources` finds the table, `join` makes one of several, and `roles` makes its `Plan`.
`scan` counts the rows into `cells`, `cleaning` settles their labels, `selection` keeps those that count, `parts`
separates or pairs stacked results, `tallies` numbers them, and `account` says what was done.
"""
