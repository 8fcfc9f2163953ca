"""A file or pasted table to a tally.

`reader` joins up the steps: `files` opens sheets, `counted` or `layout` finds the matrix or table in one,
`columns` gives roles from a sample, `counting` makes the one pass, `cleaning` settles the labels, and
`tallying` numbers them.
"""
