"""Sentences to options.

`lexicon` holds each language's words, and `tokenising` marks a text with their cues. Each reader then looks for one
kind of meaning and spends the tokens that it used. `leftovers` quotes whatever asked for something and was not
spent. `hearing` runs the readers over one message.
"""
