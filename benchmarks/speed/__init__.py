"""Every feature, timed through every door and against peers.

`data` makes the files, and `features` says what is asked of each. `doors` asks it, `races` sets it beside a rival
such as a script in `peers`, and `targets` judges the figures.
"""
