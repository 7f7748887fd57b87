"""The explorer: widgets that query, map, compare and export any set of vectors."""
