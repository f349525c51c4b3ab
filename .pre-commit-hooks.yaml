- id: verifier
  name: verifier
  description: Check changed maps, scenarios and logs, and those that use them.
  entry: verifier check --changed
  language: python
  files: (?i)\.json$|(^|/)(verifier|pyproject)\.toml$
  require_serial: true
