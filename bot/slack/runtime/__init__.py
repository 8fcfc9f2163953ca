"""What keeps the bot running: connections, threads, worker processes, temporary folders and the log."""
