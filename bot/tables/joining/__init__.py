"""Several files that each hold one side, made into one table by their ids."""
