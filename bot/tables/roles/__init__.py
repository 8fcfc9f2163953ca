"""From a table's columns and the user's options to a Plan.

`planner` takes one role at a time: the `truth`, the `models`, and then the columns that organise the rows
(`arrangement`, `stacks`). For each, `clues/` says what the table shows, `evidence` what that is worth, and `decision`
takes the best candidate or asks.
"""
