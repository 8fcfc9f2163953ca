"""Which metric leads, and what the reader should know."""
