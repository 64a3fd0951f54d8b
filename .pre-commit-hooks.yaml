- id: sparkfix
  name: sparkfix
  description: Report what sparkfix finds in PySpark code.
  entry: sparkfix --force-exclude
  language: python
  types_or: [python, jupyter]
  require_serial: true

- id: sparkfix-fix
  name: sparkfix (fix)
  description: Apply sparkfix's safe fixes to PySpark code.
  entry: sparkfix --force-exclude --write
  language: python
  types_or: [python, jupyter]
  require_serial: true
