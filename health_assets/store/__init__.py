"""What a home holds on disk: the journal, the raw records and the database."""
