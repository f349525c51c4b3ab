"""The folder's own screen."""
