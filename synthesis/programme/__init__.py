"""A training programme: its weeks, worked out from choices and from what was done."""
