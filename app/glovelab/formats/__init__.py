"""File formats, one to a module, each with its reader beside its writer."""
