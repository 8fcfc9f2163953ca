"""The bot in Slack.

`inbound.listeners` acknowledges a request and starts its `job`. One of `handlers` runs it, with `inbound.history` and
`conversation` if it is a follow-up. `answering` has `scorer` work out the answer and `delivery.responder` post it.
`serve`, `doctor` and `manifest` are the three commands, and `post` is the terminal's way in.
"""
