# What you say, a colon, and the directions that it means. docs/reference/formats.md has the rest.
skedaddle: run fast
"(take a breather|have a rest)": sit down then wait five seconds then stand up

# Words in braces are passed on, and each "here" takes a click.
"greet {actor}": "face {actor} then wave"
"fetch the {thing} [over] here": "pick up the {thing} then walk to here"
"sulk for {seconds} seconds": "be sad then wait {seconds} seconds then act normally"

# Other words for ours, wherever they occur: "stroll sadly to here".
synonyms:
  stroll: walk
  chuck: throw
