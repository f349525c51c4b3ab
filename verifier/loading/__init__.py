"""From a path to a valid log, scenario or map, with the files that it names; and back again."""
