"""The forms and the Home tab."""
