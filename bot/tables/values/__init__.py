"""What one cell says: a label, a number, an id, a date or a time of day."""
