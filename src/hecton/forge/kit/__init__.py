"""Building many assets into one folder: kits, atlas pages and the ledger of written files."""
