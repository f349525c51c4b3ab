"""Private. From a path to a report: loads the files, runs the replay and locates what it finds."""
