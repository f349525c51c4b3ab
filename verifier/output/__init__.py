"""What people and programs read: reports, pictures and the page. Nothing here judges."""
