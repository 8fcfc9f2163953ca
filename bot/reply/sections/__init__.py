"""Each part of a reply, from a report. `bot.reply.report_reply` puts them in order."""
