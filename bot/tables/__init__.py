"""Files and pasted tables to tallies, with an account of every row and column.

The modules here are the steps, and the packages are what each step draws on. `reader` joins them up:

1. `sources` opens a file (`formats`), finds its table (`layout`) and samples it (`columns`, `values`).
2. `planning` makes one table of several (`joining`) and gives it a `plan` (`roles`, `answers`, `grouping`).
3. `full_pass` carries the plan out on every row (`counting`), and the result becomes a Tally (`tallying`).
4. `account` says what was done. `rows` goes back for the rows themselves, if a list or weak spots are wanted.
"""
