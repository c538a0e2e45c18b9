"""Training zones and race predictions, for every day at once."""
