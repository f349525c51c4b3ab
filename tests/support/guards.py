"""What the tests of paths, control characters and failures share."""

FORMATS = ("text", "json", "sarif", "github", "junit")
SECRET = "hunter2"
