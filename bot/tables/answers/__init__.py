"""An LLM's answers: which columns hold them, and the label that each one states."""
