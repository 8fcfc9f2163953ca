"""An upload to sheets of cells, whatever its format."""
