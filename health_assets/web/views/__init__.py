"""A module for each page. A view takes a visit and returns its response."""
