"""The bot in Slack: what comes in, who does the work, and where the answer goes."""
