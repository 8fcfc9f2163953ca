"""Counts from a story.

`statements` finds the quantities, and `facts` says what each may count, by the words in `readings`. `scopes` says what
each may be a part of. `solving` takes the likeliest reading whose `equations` add up, and asks first if that rests on
a guess or on one of the `doubts`. `telling` is the way in, and asks for a fact that is missing.
"""
