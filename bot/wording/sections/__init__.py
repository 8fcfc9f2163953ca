"""Each part of a reply, from a report. `bot.wording.report_reply` puts them in order."""
