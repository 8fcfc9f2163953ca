"""A report or an error as a Reply: plain text in parts, which `bot.render` lays out."""
