"""Apple Health's export.xml, streamed."""
