"""How often intervals hold the truth and claims are false, on made-up classifiers whose quality is known."""
