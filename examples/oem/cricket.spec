# Start pages are of the first page type.
Page type: players
[
  Extract: href="/players/*"
  Add label: Cricket
  Number of values: all
  Page type: player
]

Page type: player
[
  Extract: <th>Country</th>
  Add label: Country
]
[
  Extract: <th>Name</th>
  Add label: Name
]
[
  Extract: href="/more/runs+*"
  Add label: R_details
  Page type: runs
]
[
  Extract: <ul class="genre">*</ul>
  Add label: Genre
  [
    Extract: <li>
    Add label: Keyword
    Number of values: all
  ]
]
[
  Extract: href="/more/records+*"
  Add label: Records
  Page type: records
]

Page type: runs
[
  Extract: Total runs: *
  Add label: T_runs
  Type: integer
]
[
  Extract: Highest score: *
  Add label: Highest
  Type: integer
]
[
  Extract: Centuries: *
  Add label: Centuries
  Type: integer
]

Page type: records
[
  Select: td[rowspan]
  Add label: Rec
  Number of values: all
]
