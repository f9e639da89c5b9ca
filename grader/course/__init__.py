"""What an instructor knows and a download does not: the roster, lateness and overrides."""
