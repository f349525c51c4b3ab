"""What tests, trials and benchmarks share. No file here is a test."""
