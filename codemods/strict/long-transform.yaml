summary: A transform or a file that has grown too long.
why: |
  A long transform cannot be tested in parts or held in mind at once. Split it where the subject
  changes.
options:
  max-function-lines: {default: 70, about: The most lines in one transform.}
  max-file-lines: {default: 250, about: The most lines in one script.}
  max-transforms: {default: 5, about: The most transforms in one file.}
examples:
  - about: With `max-function-lines = 2`
    options: {"max-function-lines": 2}
    before: |
      def clean(trips):
          trips = trips.dropDuplicates()
          return trips.dropna()
leaves:
  - because: A short transform.
    code: |
      def clean(trips):
          return trips.dropDuplicates()
