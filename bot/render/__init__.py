"""A reply or report drawn for one surface."""
