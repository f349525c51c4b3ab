"""Reports as text, as JSON and in the formats for CI. Nothing here judges, and nothing here prints."""
