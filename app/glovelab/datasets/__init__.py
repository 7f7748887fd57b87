"""The data that ships with the package, and the data that `glovelab fetch` downloads."""
