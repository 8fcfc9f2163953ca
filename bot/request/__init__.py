"""Text to a Request and back. One grammar serves the slash command, mentions, direct messages and the terminal."""
