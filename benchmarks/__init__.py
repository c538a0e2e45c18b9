"""`make bench`: whole commands, timed beside the reference in one run."""
