"""The bot in Slack. A request takes five steps:

1. `inbound.listeners` acknowledges it, and starts its `job` in a thread.
2. One of `handlers` makes a ticket of it: its text and its files.
3. For a follow-up, `follow_ups` adds what `inbound.history` found in the thread and `replay` keeps of that.
4. `scorer` parses it, downloads its files and has a worker score them.
5. `sending` posts the reply, the rows and the charts through `delivery`.

`serve`, `doctor` and `manifest` are the three commands, and `post` is the terminal's way in.
"""
