"""Building many assets into one folder: kits, atlas pages, the ledger of written files, and workers."""
