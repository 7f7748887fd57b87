"""The interactive widgets, one to a module, and the modules that they share."""
