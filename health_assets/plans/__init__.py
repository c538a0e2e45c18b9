"""One day's plan as a document: read from the tables, issued, and told to a person."""
