summary: More than three clauses in one `filter`, `where` or `when`.
why: |
  A long condition hides which rule each clause stands for. Named clauses can be read one at a
  time, and the line that combines them reads as the rule itself.

  The fix is a default one only for one flat `&` or `|` whose clauses [state their names](output.md#names),
  each about a column of its own. Any other needs names.
phase: statements
safety: safe
options:
  max-clauses: {default: 3, about: The most unnamed clauses that one condition may have.}
examples:
  - before: |
      ready = dogs.filter(
          F.col("vaccinated")
          & F.col("chip_id").isNotNull()  # required by law
          & F.col("owner").isNull()
          & (F.col("status") == "calm")
      )
    after: |
      is_vaccinated = F.col("vaccinated")
      has_chip_id = F.col("chip_id").isNotNull()  # required by law
      lacks_owner = F.col("owner").isNull()
      is_calm = F.col("status") == "calm"
      ready = dogs.filter(is_vaccinated & has_chip_id & lacks_owner & is_calm)
leaves:
  - because: Clauses that have names already do not count.
    code: |
      ready = dogs.filter(is_calm & is_weaned & has_chip & F.col("vaccinated"))
