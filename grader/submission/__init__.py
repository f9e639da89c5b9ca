"""Files, folders, archives and LMS downloads become submissions. No code is parsed or run here."""
