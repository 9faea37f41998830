format: 1
start: stand guard here
stop: stop guarding
marks: [post]

values:
  warnings: 0

always:
  - heard: (open sesame|let me in)
    go: giving way

states:
  to the post:
    do: walk to {post}
    next: watching

  watching:
    next:
      - when: distance(me, visitor) < 2
        go: warning

  warning:
    set:
      warnings: warnings + 1
    do:
      - face {visitor}
      - say "Halt! That is warning number {warnings}."
    next:
      - when: done and distance(me, visitor) > 3
        go: watching

  giving way:
    do:
      - walk to {post + (1.5, 0)}
      - bow
