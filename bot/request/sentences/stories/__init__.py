"""Counts from a story.

`statements` finds the quantities, and `facts` says what each may count, by the words in `readings`. `scopes` says what
each may be a part of. `solving` takes the likeliest reading whose `equations` add up, and `telling` asks for the rest.
"""
