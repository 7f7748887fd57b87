"""Long work: the time budget of a request, the cache of results, and jobs in child processes."""
