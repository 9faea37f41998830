# Keeps to the reflection of the visitor's square, in a mirror that stands half-way between the two at the start.
format: 1

start:
  - mirror the visitor
  - start mirroring
stop: stop mirroring [the visitor]

values:
  # The actor's own domain, in metres: back from the mirror, and to each side.
  depth: 4
  width: 3
  way: nothing  # through the mirror, toward the visitor
  glass: nothing
  seen: nothing
  goal: nothing

states:
  waiting:
    next:
      - when: visitor
        set:
          way: grid_way(visitor - me)
          glass: me.square + way * along(visitor.square - me.square, way) / 2
        go: reflecting

  reflecting:
    set:
      seen: visitor.square
      goal: >-
        glass - way * clamp(along(seen - glass, way), 0.5, depth)
        + left_of(way) * clamp(along(seen - glass, left_of(way)), -width, width)
    next:
      - when: distance(me, goal) > 0.3
        go: moving
      - go: facing

  moving:
    do: walk to {goal}
    next:
      # A walk gets a second to itself, so that a hurrying visitor does not make it dither.
      - when: visitor and visitor.square != seen and time >= 1
        go: reflecting
      - facing

  facing:
    do: face {me + way * 10}
    next:
      - when: visitor and visitor.square != seen
        go: reflecting
