"""The morning without typing: when it runs, what starts it, and what it tells the person."""
