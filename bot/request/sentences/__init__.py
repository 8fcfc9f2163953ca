"""Sentences to options.

`lexicon` holds each language's words, and `tokenising` marks a text with their cues. `hearing` runs the readers over
one message. Each has a module of its own with a function `read`, looks for one kind of meaning, sets its option, and
spends the tokens that it used. `leftovers` quotes whatever asked for something and was not spent.
"""
