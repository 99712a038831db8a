"""Everything that leaves the program as a file or as rows: the one way to write a file, and the row formats."""
