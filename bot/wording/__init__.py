"""The catalogues of sentences, and how each language writes numbers. Requests and replies both draw on them."""
