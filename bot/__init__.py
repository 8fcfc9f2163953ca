"""The bot: text and files in, a reply out, in Slack or a terminal."""
