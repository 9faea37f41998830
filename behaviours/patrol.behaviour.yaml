# Walks from one mark to the other and back, with a pause at each end.
format: 1

start:
  - patrol between here and here
  - patrol from here to here
  - patrol to here
stop: stop (patrolling|the patrol)
marks: [first, second]

values:
  # With one mark, the other end is where the actor stands now.
  other_end: if(second, second, me.place)

states:
  out:
    do:
      - walk to {first}
      - wait one second
    next: back

  back:
    do:
      - walk to {other_end}
      - wait one second
    next: out
