scarper: run fast
macros:
  "hail {actor}": ["face {actor}", wave]
synonyms:
  amble: walk
