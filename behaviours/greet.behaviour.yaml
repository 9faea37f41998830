# Greets any actor, or the visitor, who comes near. Nobody is greeted again until they have gone away.
format: 1

start:
  - greet (whoever|anyone who) comes (near|close)
  - greet [the] visitors
  - start greeting
stop: stop greeting

values:
  close: 2.5  # metres
  away: 3.5
  greeted: []
  guest: nothing

always:
  - set:
      greeted: near(away) - (near(away) - greeted)

states:
  watching:
    next:
      - when: near(close) - greeted
        go: turning

  turning:
    set:
      guest: item(near(close) - greeted, 1)
      greeted: greeted + [guest]
    do: face {guest}
    next: greeting

  greeting:
    do:
      - wave for two seconds
      - and say "Hello there!"
    next: watching
