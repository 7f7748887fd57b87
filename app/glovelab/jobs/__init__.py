"""When work may start, the cache of its results, and jobs for work that is too long for a request."""
