"""What a column's name and sampled values show, before it has a role."""
