- id: metriccheck
  name: metriccheck
  description: Judges the metrics that the changed files hold or affect.
  entry: metriccheck check --any-files
  language: python
  # One run sees all the files, and spreads them over the cores itself.
  require_serial: true
  # A pass must still say what could not be checked.
  verbose: true
