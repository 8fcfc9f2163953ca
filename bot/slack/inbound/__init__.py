"""What Slack sends: payloads, the text and files in them, and who may read those files."""
