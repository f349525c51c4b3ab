"""Reports as text and as JSON. Nothing here judges, and nothing here prints."""
