"""Finding good weights. Nothing here knows of files, or of who is watching."""
