"""Counted cells to a Tally: the classes numbered, and the scores turned towards the positive one."""
