"""Reports and errors put into words, from the catalogues in this folder."""
