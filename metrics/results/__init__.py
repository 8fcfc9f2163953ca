"""The parts of a report that have a shape of their own."""
