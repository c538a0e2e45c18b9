"""What develops the project, and is not in the wheel."""
