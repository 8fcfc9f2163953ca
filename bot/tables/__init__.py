"""A file or pasted table to a tally.

files -> sheets -> layout -> columns -> counting -> cleaning -> tallying, joined up in `reader`.
"""
