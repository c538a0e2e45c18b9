"""What the person should do: the day's sessions as advised, and tonight's sleep."""
