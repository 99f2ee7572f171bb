"""One module per command. Each defines `command`, and imports the API only when it runs."""
