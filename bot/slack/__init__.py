"""The bot in Slack.

`inbound.listeners` acknowledges a request and starts its `job`. One of `handlers` runs it, `scorer` works out the
answer, and `delivery.responder` posts it. `serve`, `doctor` and `manifest` are the three commands.
"""
