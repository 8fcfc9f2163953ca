"""The search for weak spots.

`features` fixes the candidates before any mistake is looked at, and `derived` sets aside columns that only echo the
result. `counting` adds up every candidate at once, `testing` decides whether one is more than chance, and `search`
chooses among those that are.
"""
