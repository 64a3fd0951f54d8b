summary: More than three clauses in one `filter`, `where` or `when`.
why: |
  A long condition hides which rule each clause stands for. Named clauses can be read one at a
  time, and the line that combines them reads as the rule itself.

  A boolean column and one test for a code, such as `grade == 3`, stay as they are. A clause that a
  nearby variable already holds takes that name.
phase: statements
safety: safe
options:
  max-clauses: {default: 3, about: The most unnamed clauses that one condition may have.}
examples:
  - before: |
      ready = dogs.filter(
          F.col("vaccinated")
          & (F.col("age_weeks") >= weaned_at)
          & F.col("chip_id").isNotNull()  # required by law
          & (F.col("temperament") == "calm")
      )
    after: |
      age_weeks_meets_minimum = F.col("age_weeks") >= weaned_at
      has_chip_id = F.col("chip_id").isNotNull()  # required by law
      is_calm = F.col("temperament") == "calm"
      ready = dogs.filter(
          F.col("vaccinated") & age_weeks_meets_minimum & has_chip_id & is_calm
      )
leaves:
  - because: Clauses that have names already do not count.
    code: |
      ready = dogs.filter(is_calm & is_weaned & has_chip & F.col("vaccinated"))
