"""From a table's columns and the user's options to a Plan.

`evidence` lists every sign and what it is worth. `truth`, `outputs`, `structure` and `counts` supply the clues.
`planner` and `arrangement` weigh the candidates one field at a time, and `decision` takes the best or asks.
"""
