"""What `verifier check` adds to a report: folders, house rules and expectations. Also the public API."""
