"""One module a page: a `Settings` class and a `view(settings, visit)` function."""
