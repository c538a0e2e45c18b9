"""The outside world as typed records, and their merge into one row of evidence a day."""
