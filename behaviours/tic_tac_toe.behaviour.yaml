# The visitor plays crosses, by standing on a square for a second. The actor plays noughts, by pointing, and never
# loses. They take turns to begin. Squares are counted from the board's middle, which is (0, 0).
format: 1

start:
  - play tic tac toe [here]
  - play noughts and crosses [here]
stop:
  - stop (playing|the game)
  - end the game
marks: [spot]

values:
  middle: if(spot, spot.square, me.square + grid_way(me.ahead) * 3)
  squares: [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)]
  lines:
    - [(-1, -1), (0, -1), (1, -1)]
    - [(-1, 0), (0, 0), (1, 0)]
    - [(-1, 1), (0, 1), (1, 1)]
    - [(-1, -1), (-1, 0), (-1, 1)]
    - [(0, -1), (0, 0), (0, 1)]
    - [(1, -1), (1, 0), (1, 1)]
    - [(-1, -1), (0, 0), (1, 1)]
    - [(-1, 1), (0, 0), (1, -1)]
  crosses: []
  noughts: []
  move: nothing
  i_begin: false
  under: nothing  # the visitor's square
  stale: nothing  # where the visitor happened to be when a game began, which is no choice

always:
  - set:
      under: visitor.square - middle
      stale: if(under = stale, stale, nothing)

states:
  arriving:
    do: place a chalk grid {middle}
    next:
      - when: distance(me, middle) < 2.4 or distance(me, middle) > 4
        go: taking my place
      - go: inviting

  taking my place:
    do: walk to {middle + grid_way(me - middle) * 3}
    next: inviting

  inviting:
    set:
      stale: visitor.square - middle
    do:
      - face {middle}
      - say "Stand on a square to take it."
    next: your turn

  your turn:
    next:
      - when: under in squares - crosses - noughts and under != stale and visitor.stood >= 1
        go: drawing a cross
      - heard: you (go first|start|begin)
        when: not crosses and not noughts
        set:
          i_begin: true
        go: my turn

  drawing a cross:
    set:
      crosses: crosses + [under]
    do: place a chalk cross {middle + under}
    next:
      - when: count(crosses + noughts) = 9
        go: drawn
      - when: time >= 0.5
        go: my turn

  my turn:
    set:
      move: best_move(noughts, crosses, lines)
      noughts: noughts + [move]
    do: point at {middle + move}
    next:
      - when: done or time >= 1.2
        go: drawing a nought

  drawing a nought:
    do: place a chalk nought {middle + move}
    next:
      - when: done and has_line(noughts, lines)
        go: won
      - when: done and count(crosses + noughts) = 9
        go: drawn
      - your turn

  won:
    do:
      - say "Three in a row. I win!"
      - bow
    next: offering

  drawn:
    do:
      - shrug
      - and say "A draw. Well played!"
    next: offering

  offering:
    do: say "For another game, step off the board."
    next:
      - heard: [play again, another game]
        go: wiping
      - when: done and visitor and under not in squares and visitor.stood >= 1
        go: wiping

  wiping:
    set:
      crosses: []
      noughts: []
      i_begin: not i_begin
      stale: under
    do: place a chalk grid {middle}
    next:
      - when: i_begin
        go: beginning
      - go: inviting

  beginning:
    do: say "I go first this time."
    next: my turn
