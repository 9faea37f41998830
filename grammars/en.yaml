# What can be said in English. The parser and the speech engines are all built from this file.
# docs/reference/formats.md describes the format.
language: en

links:
  then: "([and] then|[and] when you get there [then])"
  and: "and"

# Words that mean nothing: anywhere, before a direction, and after one.
fillers:
  hesitations: [uh, um, er]
  openers: [okay, ok, all right, alright, now, right now, so, please, "(can|could|would) you", "let's", "i want you to"]
  closers: [please, thanks, thank you, now, right now]
  # A direction when alone or linked, and a filler beside another.
  asides: [right]
  # Whether the adverbs of motion_library/adverbs.toml may go with any direction to an actor.
  adverbs: true

# What may be typed for a word.
abbreviations: {m: metres, s: seconds, sec: seconds, secs: seconds, deg: degrees, degs: degrees}

# Other ways to say a number: a pattern for its standard words, and the template that may stand for them.
number_forms:
  zero: oh
  "one hundred": "[one|a] hundred"
  "one hundred (.+)": '[one|a] hundred [and] \1'
  "one hundred (one|two|three|four|five|six|seven|eight|nine)": 'one oh \1'
  'one hundred (ten|eleven|twelve|\w+teen|\w+ty.*)': 'one \1'

# Corrections made to standard wording.
spelling:
  '^place a (?=[aeiou])': "place an "
  '^walk sneakily': sneak
  '^walk with a limp': limp
  '^backwards (\d+ steps)$': 'take \1 back'
  '\b(two (second|step|metre|meter))\b': '\1s'
  '( 1 (second|step|metre))s\b': '\1'

# The built-in actors. Those past `spoken` can only be typed.
cast: {say: "character {number}", name: "Character {number}", spoken: 20, typed: 100}

# The lists `actor` and `verb` are filled from the scene, and `thing` is added to.
# A list with `words` is filled from motion_library/verbs.toml, with the verbs that it is `for`.
lists:
  gait: {words: gait}
  underway: {words: underway}
  pace:
    - {in: "(slowly|slow)", out: slow}
    - {in: "(fast|quickly)", out: fast}
  speed: [slow, fast]
  adverb: [{in: slowly, out: slow}, {in: "(fast|quickly)", out: fast}]
  go: [{in: "(go|come|move|head)", out: walk}]
  back: [{in: "(backwards|backward)", out: backwards}]
  manner: [sadly, happily, angrily, tiredly, sneakily, with a limp]
  opening_manner: [sadly, happily, angrily, tiredly, sneakily]
  mannered_walk:
    - {in: sneak, out: sneakily, also: {gait: walk}}
    - {in: limp, out: with a limp, also: {gait: walk}}
  mood:
    - {in: sad, out: sadly}
    - {in: happy, out: happily}
    - {in: angry, out: angrily}
    - {in: tired, out: tiredly}
  gesture: {words: say, for: {kind: gesture, own_pace: false}}
  posture: {words: say, for: {kind: posture, own_pace: false}}
  untimed: {words: say, for: {kind: [gesture, posture], own_pace: true}}
  outburst: {words: doing}
  deed: {words: say, for: {kind: [going, pair, reach, wearing], teachable: false}}
  aimed: {words: aimed}
  upon: {words: upon}
  voice: [{in: shout, out: loudly}, {in: whisper, out: in a whisper}]
  attend:
    - {in: "(face|turn to [face])", out: face}
    - {in: look, out: look}
    - {in: "(point|point (at|to))", out: point}
  attend_to:
    - {in: "(face|turn to [face]|turn (towards|toward))", out: face}
    - {in: "(look at|look over at)", out: look}
    - {in: "point (at|to)", out: point}
  him: [{in: "(him|her|them)", out: him}]
  he_gets: [{in: "(he gets|she gets|they get)", out: him}]
  straight:
    - {in: straight, out: true}
  side: [left, right]
  bend:
    - {in: "(sharp|sharply)", out: sharp}
    - shallow
  angle: [front, side, {in: "(top|overhead)", out: top}]
  size:
    - {in: "extreme (close|close up|closeup)", out: extreme close}
    - {in: "(close|close up|closeup)", out: close}
    - {in: "medium (close|close up|closeup)", out: medium close}
    - {in: "(medium|mid)", out: medium}
    - {in: "medium (long|wide)", out: medium long}
    - {in: "(long|wide|full)", out: long}
    - {in: "very (long|wide)", out: very long}
    - {in: "(extreme (long|wide)|establishing)", out: extreme long}
  close_up:
    - {in: "extreme (close up|closeup)", out: extreme close}
    - {in: "(close up|closeup)", out: close}
    - {in: "medium (close up|closeup)", out: medium close}
  height: [low, high]
  rise: [up, down]
  millimetres: {from: 8, to: 2000, usual: 50, sum: "(<from_10>|({hundreds} hundred|{a_hundred}) [[and] <to_99>]|{hundreds} <from_10>)"}
  way: [in, out]
  storey:
    - {in: upstairs, out: upstairs}
    - {in: downstairs, out: downstairs}
    - {in: "up the (stairs|steps|staircase)", out: upstairs}
    - {in: "down the (stairs|steps|staircase)", out: downstairs}
  relation: [beside, behind, in front of, towards, away from, through, round]
  bearing:
    - {in: to your left, out: left}
    - {in: to your right, out: right}
    - {in: in front of you, out: forward}
    - {in: behind you, out: back}
    - {in: to camera, out: camera}
    - upstage
    - downstage
    - centre stage
    - stage left
    - stage right
    - camera left
    - camera right
    - north
    - northeast
    - east
    - southeast
    - south
    - southwest
    - west
    - northwest
  spoken: [speaks, has spoken]
  he: [{in: he, out: him}]
  any_angle: {from: 1, to: 360, usual: 45, sum: <to_2000>}
  hand:
    - {in: "(your left|the left|left) hand", out: left}
    - {in: "(your right|the right|right) hand", out: right}
    - {in: "(both|two) hands", out: both}
  prop: [ball, bag, book, bottle, cup, chair, table]
  thing:
    free: name
    known: [box, door, chair, table, ball, bag, book, bottle, cup]
    stops: for until with over to at on in by here there slowly quickly sadly happily angrily tiredly sneakily
  degrees: {from: 10, to: 180, usual: 45}
  take: {from: 1, to: 20, whole: true, usual: 2}
  seconds: {from: 0.1, to: 3600, usual: 2, sum: <amount>}
  metres: {from: 0.1, to: 1000, usual: 2, sum: <amount>}
  steps: {from: 1, to: 1000, whole: true, usual: 2, sum: "(<to_99>|{a})"}
  frame: {from: -1048574, to: 1048574, whole: true, usual: 120, sum: <to_2000>}
  # The pieces of those sums.
  a: [{in: a, out: 1}]
  half: [{in: half, out: 0.5}]
  a_hundred: [{in: "[a] hundred", out: 100}]
  thousand: [{in: "[one|a] thousand", out: 1000}]
  round: [{in: zero, out: 0}, {in: two thousand, out: 2000}]
  ones: {count: 1, to: 9}
  teens: {count: 10, to: 19}
  tens: {count: 20, to: 90, by: 10}
  hundreds: {count: 1, to: 19, times: 100}
  noun: {free: name}
  line: {free: line}

parts:
  here: "[over] (here|there)"
  to: "([over|up] to|towards|toward)"
  them: "(him|her|them|[the] {actor:whom})"
  whom: "({him:whom}|[the] {actor:whom})"
  floor: "the (floor|ground)"
  it: "(the {thing:item}|it)"
  from_10: "({teens}|{tens} [{ones}])"
  to_99: "({ones}|<from_10>)"
  to_2000: >-
    ({round}|{thousand}|[{thousand} [and]] <to_99>|[{thousand}] ({hundreds} hundred|{a_hundred}) [[and] <to_99>]|{hundreds} (oh {ones}|<from_10>))
  amount: "(<to_99> [and a {half}]|{a}|{half} a)"
  seconds: "{seconds} (seconds|second)"
  steps: "{steps} (steps|step)"
  until: "until ({he_gets:until}|[the] {actor:until} gets) <here>"
  timed: "(for <seconds>|<until>)"
  extent: "([for] (<seconds>|<steps>|{metres} (metres|metre|meters|meter))|<until>)"
  deadline: "(in <seconds>|by frame {frame})"
  how: "([{adverb:pace}];[{manner}])"
  opening: "[{opening_manner:manner}]"
  gait: "<opening> ({gait}|{mannered_walk:manner}) ([{straight}];[{pace}];[{manner}])"
  backwards: "<opening> ([(walk|{mannered_walk:manner}) [{manner}]] [{pace}] {back:gait}|[walk] {back:gait} {pace}) [{straight}] [{manner}]"
  going: "(<gait>|{go:gait} [{straight}] <how>)"
  arrival: "<how> [[[and] (arrive|get there|be there)] <deadline> [{manner}]]"
  # Parts of standard wording.
  gait_words: "{gait} [{manner}] [{straight}] [{pace}]"
  backwards_words: "[{speed:pace}] {back:gait} [{straight}] [{manner}]"
  until_words: "until ({he_gets:until}|{actor:until} gets) there"
  timed_words: "[for {seconds} seconds|<until_words>]"
  extent_words: "[for {seconds} seconds|{steps} steps|{metres} metres|<until_words>]"
  distance: "[<steps>|{metres} (metres|metre)]"
  distance_words: "[{steps} steps|{metres} metres]"
  deadline_words: "[in {seconds} seconds|by frame {frame}]"
  box: "(box|obstacle|block)"
  cam: "(cam|camera|shot)"
  cut_to: "[(switch|cut) to [a|an|the]]"
  of: "[(on|of) [the] {actor:on}]"
  of_words: "[on {actor:on}]"

# What the panel calls a slot, its value when nothing is said, and other values. Any other slot goes by its own name.
labels:
  whom: {name: Partner, unsaid: Nearest, him: Nearest}
  "on": {name: Subject, unsaid: Selected}
  size: {name: Shot Size, unsaid: One Step}
  text: {name: Line}
  number: {name: Take}
  manner: {unsaid: Plain}
  until: {name: Until Arrival Of, him: Nearest}
  frame: {name: By Frame}
  how: {name: Action}
  thing: {name: Object}
  verb: {name: Gesture}

# Where two rules match the same words, or can word the same act, the earlier one wins.
# A `group` of the panel's buttons holds until the next. A rule with no `wording` has no button.
# A rule with `for` is a frame: it is made for each such verb, with the verb's words in place of $say, $stem and so on.
# One that `gives_way` comes after the user's own phrases, clips and names, as do the words of any new verb.
rules:
  - group: Travel
    act: Move
    say: ["<gait> [<extent> <how>]", "<going> (forward|forwards) [<extent>] <how>", "<going> <extent> (forward|forwards) <how>"]
    wording: "<gait_words> <extent_words>"
    examples: [walk sadly, sneak, limp, walk for five seconds, run two metres, walk until he gets there]
  - act: Move
    say: "<going> [[over] to] <here> <arrival>"
    marks: 1
    wording: "<gait_words> to here <deadline_words>"
    examples: [walk to here by frame one twenty]
  - act: Move
    slots: {gait: backwards}
    say: "<backwards> [<extent> <how>]"
    wording: "<backwards_words> <extent_words>"
  - act: Move
    slots: {gait: backwards}
    say: "<backwards> [[over] to] <here> <arrival>"
    marks: 1
    wording: "<backwards_words> to here <deadline_words>"
  - act: Move
    label: Go to Object
    say: "(<going>|<backwards>) <to> the {thing} <arrival>"
    wording: "(<gait_words>|<backwards_words>) to the {thing} <deadline_words>"
    examples: [walk to the door]
  - act: Move
    label: Take the Stairs
    gives_way: true
    say: "<going> [back] {storey} <arrival>"
    wording: "<gait_words> {storey} <deadline_words>"
    examples: [go upstairs, run down the stairs]
  - act: Move
    slots: {gait: walk}
    gives_way: true
    say: "climb [back] {storey} <arrival>"
  - act: Move
    slots: {gait: walk, storey: upstairs}
    gives_way: true
    say: "climb the (stairs|steps|staircase) <arrival>"
  - act: Move
    label: Go to Actor
    say: "(<going>|<backwards>) <to> <whom> <arrival>"
    wording: "(<gait_words>|<backwards_words>) to <whom> <deadline_words>"
  - act: Move
    slots: {gait: walk}
    say: "(arrive|be|get) <here> <deadline>"
    marks: 1
  - act: Move
    slots: {gait: walk}
    say: "take <steps> [forward|forwards] <how>"
  - act: Move
    slots: {gait: backwards}
    say: "((take|walk) <steps> (back|backwards|backward)|(step|walk) back <steps>) <how>"
  - act: Move
    slots: {gait: backwards, steps: 1}
    say: "step (back|backwards|backward) <how>"
  - act: Move
    slots: {gait: walk, steps: 1}
    say: "step (forward|forwards) <how>"
  - act: Move
    slots: {gait: walk}
    say: "step (forward|forwards) <steps> <how>"
  - act: Move
    say: "(start|keep) {underway:gait} <how>"
  # Free wording is stored in these, which the speech engines are not held to.
  - act: Move
    label: Go by Relation
    say: []
    typed: "(<gait>|<backwards>) <distance> {relation} (the {thing}|<whom>) <arrival>"
    wording: "(<gait_words>|<backwards_words>) <distance_words> {relation} (the {thing}|<whom>) <deadline_words>"
    gives_way: true
  - act: Move
    label: Go Between
    slots: {relation: between}
    say: []
    typed: "<gait> between (the {thing}|<whom>) and (the {thing:other_thing}|{actor:other})"
    wording: "<gait_words> between (the {thing}|<whom>) and (the {thing:other_thing}|{actor:other})"
  - act: Move
    label: Go That Way
    say: []
    typed: "<gait> <distance> {bearing:way} <arrival>"
    wording: "<gait_words> <distance_words> {bearing:way} <deadline_words>"
  - act: Turn
    slots: {side: left, degrees: 180}
    say: "turn (around|round)"
    wording: turn around
  - act: Turn
    say: "[turn [to (the|your)]] {side} [[by] {degrees} [degrees]]"
    wording: "turn {side} [by {degrees} degrees]"
  - act: Turn
    label: Turn by Any Angle
    say: []
    typed: "turn {side} by {any_angle:degrees} degrees"
    wording: "turn {side} by {any_angle:degrees} degrees"
  - act: Curve
    say: "(({side} curve|curve {side}) [{bend}]|{bend} ({side} curve|curve {side})) [<timed>]"
    wording: "{side} curve [{bend}] <timed_words>"
  - act: Wander
    say: "<opening> wander [{manner}] [around] <here> [{manner}] [<timed> [{manner}]]"
    marks: 1
    marks_optional: true
    wording: "wander [{manner}] around here <timed_words>"
  - act: Wander
    say: "<opening> wander ([around];[{manner}]) [<timed> [{manner}]]"
    wording: "wander [{manner}] <timed_words>"
  - act: Follow
    say: "follow [<them>] [<timed>]"
    wording: ["follow him <timed_words>", "follow {actor:whom} <timed_words>"]
  - act: Wait
    say: "<opening> (wait|pause) [{manner}] [([for] <seconds>|for ({him:until}|[the] {actor:until})|<until>|until frame {frame}) [{manner}]]"
    wording: "wait [{manner}] [{seconds} seconds|until frame {frame}|for ({him:until}|{actor:until})]"
    examples: [wait two seconds, wait for character two]
  - act: Wait
    label: Wait for a Line
    say: []
    typed: "wait until ({he:until}|{actor:until}) {spoken:cue}"
    wording: "wait until ({he:until}|{actor:until}) {spoken:cue}"
  - act: Wait
    label: Wait for an Action
    say: []
    typed: "wait until ({he:until}|{actor:until}) does {line:cue}"
    wording: "wait until ({he:until}|{actor:until}) does {line:cue}"
  - act: Stop
    say: ["stop [wandering|sneaking|limping|waiting|moving]", stand still]
    wording: stop
  - act: Stop
    for: {}
    say: stop $underway
  - act: Stop
    slots: {verb: follow}
    say: "(stop following|(don't|do not) follow) [him|her|them]"
    typed: "dont follow [him|her|them]"
    wording: stop following

  - group: Gestures
    act: Perform
    label: Gesture
    say: "{gesture:verb} [<timed>]"
    wording: "{gesture:verb} <timed_words>"
  - act: Stop
    say: "stop {outburst:verb}"
    wording: "stop {outburst:verb}"
  - act: Stop
    for: {kind: gesture}
    slots: {verb: $name}
    say: $stop
  - act: Perform
    say: "{untimed:verb}"
    wording: "{untimed:verb}"
  - act: Perform
    for: {rests_on: seat}
    slots: {verb: $name, thing: floor}
    say: "$stem on <floor>"
    wording: $stem on the floor
  - act: Perform
    for: {rests_on: seat}
    label: $stem on
    slots: {verb: $name}
    say: "$stem (on|in) the {thing}"
    wording: "$stem on the {thing}"
    examples: [$stem on the chair]
  - act: Perform
    for: {rests_on: seat}
    label: $stem at
    gives_way: true
    slots: {verb: $name, at: true}
    say: "$stem at the {thing}"
    wording: "$stem at the {thing}"
    examples: [$stem at the table]
  - act: Perform
    for: {rests_on: seat}
    label: $stem next to
    gives_way: true
    slots: {verb: $name}
    say: "$stem (next to|beside) <whom>"
    wording: ["$stem next to {actor:whom}", "$stem next to {him:whom}"]
  - act: Perform
    for: {rests_on: bed}
    gives_way: true
    slots: {verb: $name, thing: floor}
    say: "$stem on <floor>"
    wording: $stem on the floor
  - act: Perform
    for: {rests_on: [bed, surface]}
    label: $stem on
    gives_way: true
    slots: {verb: $name}
    say: "$stem (on|$preposition) the {thing}"
    wording: "$stem on the {thing}"
    examples: [$stem on the sofa]
  - act: Perform
    label: Posture
    say: "{posture:verb} [<timed>]"
    wording: "{posture:verb} <timed_words>"
  - act: Perform
    for: {kind: [gesture, posture]}
    gives_way: true
    slots: {verb: $name}
    say: $added
  - act: Perform
    label: Action
    say: "{deed:verb} [for <seconds>]"
    wording: "{deed:verb} [for {seconds} seconds]"
  - act: Perform
    label: To an Actor
    gives_way: true
    say: "{aimed:verb} <whom> [for <seconds>]"
    wording: "{aimed:verb} <whom> [for {seconds} seconds]"
    examples: [nod at him, hug character two]
  - act: Perform
    label: To an Object
    gives_way: true
    say: "{aimed:verb} the {thing} [for <seconds>]"
    wording: "{aimed:verb} the {thing} [for {seconds} seconds]"
    examples: [stare at the door]
  - act: Perform
    label: With an Object
    gives_way: true
    say: "{upon:verb} the {thing} [for <seconds>]"
    typed: "{upon:verb} your {thing} [for <seconds>]"
    wording: "{upon:verb} the {thing} [for {seconds} seconds]"
    examples: [drink from the cup, read the book]
  - act: Perform
    gives_way: true
    slots: {verb: help}
    say: "help <whom> up"
  - act: Perform
    gives_way: true
    slots: {verb: lead}
    say: "lead <whom> (to the {thing}|away)"
    wording: "lead <whom> to the {thing}"
  - act: Perform
    gives_way: true
    slots: {verb: lead}
    say: "lead <whom> [to] <here>"
    marks: 1
    wording: "lead <whom> here"
  - act: Perform
    gives_way: true
    slots: {verb: show}
    say: ["show <whom> the {thing}", "show (the {thing}|it) to <whom>"]
    wording: "show (the {thing}|it) to <whom>"
  - act: Perform
    label: Carry
    gives_way: true
    slots: {verb: carry}
    say: "(carry|bring) <it> [to (<whom>|the {thing})]"
    wording: "carry <it> [to (<whom>|the {thing})]"
  - act: Perform
    gives_way: true
    slots: {verb: carry}
    say: "(carry|bring) <it> [to] <here>"
    marks: 1
    wording: "carry <it> here"

  - group: Mood and Attention
    act: Mood
    slots: {manner: null}
    say: "(act normally|(be|act|look) normal)"
    wording: act normally
  - act: Mood
    label: Mood
    say: ["(be|look|act) {mood:manner}", "(stand|idle) {manner}"]
    wording: "(be {mood:manner}|stand {manner})"
  - act: Attend
    say: "{attend:how} <here>"
    marks: 1
    wording: "{attend:how} here"
  - act: Attend
    label: Toward an Actor
    say: "{attend_to:how} <whom>"
    wording: "{attend_to:how} <whom>"
    examples: [face him, look at character two]
  - act: Attend
    label: Towards the Camera
    slots: {way: camera}
    gives_way: true
    say: "({attend_to:how} the|{attend:how} to) camera"
    wording: "{attend_to:how} the camera"
  - act: Attend
    label: Toward an Object
    say: "{attend_to:how} the {thing}"
    wording: "{attend_to:how} the {thing}"
    examples: [look at the door, point at the door]
  - act: Attend
    label: That Way
    gives_way: true
    say: []
    typed: "{attend:how} {bearing:way}"
    wording: "{attend:how} {bearing:way}"
  - act: Attend
    slots: {how: look}
    say: ["look [straight] ahead", stop looking]
    wording: look ahead

  - group: Props
    act: Perform
    for: {effect: takes, teachable: true}
    slots: {verb: $name}
    say: [$say, $stem it $particle]
    wording: $say
  - act: Perform
    for: {effect: takes, teachable: true}
    label: $say object
    slots: {verb: $name}
    say: ["$say the {thing}", "$stem the {thing} $particle", "$direct the {thing}"]
    wording: "$say the {thing}"
    examples: [$say the cup]
  - act: Perform
    for: {effect: takes, teachable: true}
    label: $say by hand
    gives_way: true
    slots: {verb: $name}
    say: "($say [the {thing}]|$stem (it|the {thing}) $particle|$direct the {thing}) (with|in) {hand}"
    wording: "$say [the {thing}] with {hand}"
    examples: [$say the cup with your left hand]
  - act: Perform
    for: {effect: leaves}
    slots: {verb: $name}
    say: $say
    wording: $say
  - act: Perform
    for: {effect: leaves}
    slots: {verb: $name, prop: true}
    say: ["$stem <it> $particle", "$say the {thing:item}"]
    wording: "$stem <it> $particle"
  - act: Perform
    for: {effect: leaves}
    slots: {verb: $name, prop: true, thing: floor}
    say: "($stem <it> [$particle]|$say the {thing:item}) on <floor>"
    wording: "$stem <it> on the floor"
  - act: Perform
    for: {effect: leaves}
    slots: {verb: $name, prop: true}
    say: "($stem <it> [$particle]|$say the {thing:item}) <here>"
    marks: 1
    wording: "$stem <it> $particle here"
  - act: Perform
    for: {effect: leaves}
    label: $stem it on
    slots: {verb: $name, prop: true}
    say: "($stem <it> [$particle]|$say the {thing:item}) on the {thing}"
    wording: "$stem <it> on the {thing}"
    examples: [$stem it on the table]
  - act: Perform
    for: {kind: throw}
    slots: {verb: $name}
    say: "$say [<it>]"
    wording: "$say [the {thing:item}]"
  - act: Perform
    for: {kind: throw}
    slots: {verb: $name}
    say: "$say [<it>] [to] <here>"
    marks: 1
    wording: "$say <it> here"
  - act: Perform
    for: {kind: throw}
    label: $say to
    slots: {verb: $name}
    say: "$say [<it>] to <whom>"
    wording: "$say <it> to <whom>"
    examples: [$say it to him]
  - act: Perform
    for: {kind: throw}
    label: $say at
    slots: {verb: $name}
    say: "$say [<it>] (at|to) the {thing}"
    wording: "$say <it> at the {thing}"
    examples: [$say it at the door]

  - group: Doors
    act: Perform
    for: {kind: door}
    label: $stem
    gives_way: true
    slots: {verb: $name}
    say: "$stem the {thing}"
    wording: "$stem the {thing}"
    examples: [$stem the door]
  - act: Perform
    for: {kind: [door, passage]}
    gives_way: true
    slots: {verb: $name}
    say: $say
    wording: $say
  - act: Perform
    for: {kind: passage}
    label: $say by
    gives_way: true
    slots: {verb: $name}
    say: "$say (by|through) the {thing}"
    wording: "$say by the {thing}"
    examples: [$say by the door]
  - act: Perform
    for: {kind: passage}
    gives_way: true
    slots: {verb: $name, thing: room}
    say: $direct the room

  - group: Partner
    act: Perform
    for: {effect: gives}
    slots: {verb: $name}
    say:
      - "$say [<it>] [to <them>]"
      - "$direct <it> to <them>"
      - "$direct <them> the {thing:item}"
      - "$say <them> the {thing:item}"
    wording: "$say [the {thing:item}] [to {actor:whom}]"
  - act: Perform
    for: {kind: pair, effect: [null, shoves], teachable: true}
    slots: {verb: $name}
    say: [$say, "$stem $preposition <them>"]
    wording: ["$say [$preposition {actor:whom}]", $stem $preposition him, "$stem $preposition {actor:whom}"]
  - act: Say
    label: Say a Line
    say: "(say|talk) {line:text}"
    wording: "say {line:text}"
  - act: Say
    gives_way: true
    say: ["{voice:manner} {line:text}", "{opening_manner:manner} say {line:text}"]
    wording: "{voice:manner} {line:text}"
    examples: [shout "Get out!"]
  - act: Say
    slots: {at_once: true}
    say: []
    typed: "at the same time say {line:text}"
    wording: "at the same time say {line:text}"
  - act: Note
    say: []
    typed: "note {line:text}"
    wording: "note {line:text}"
  - act: Recut
    say: []
    typed: "shot dropped"
    wording: "shot dropped"
  - act: Recut
    say: []
    typed: "shot held {seconds} seconds"
    wording: "shot held {seconds} seconds"
  - act: Recut
    slots: {is_sooner: true}
    say: []
    typed: "shot trimmed {seconds} seconds"
    wording: "shot trimmed {seconds} seconds"

  - group: Camera
    act: View
    say: ["{angle} [<cam>|view] <of>", "(switch|cut) to [the|an] {angle} (<cam>|view) <of>"]
    wording: "{angle} cam <of_words>"
  - act: ShotSize
    label: Shot Size
    say: ["<cut_to> ({size} shot|{close_up:size}) <of>", "{size} on [the] {actor:on}"]
    wording: "{size} shot <of_words>"
    examples: [close up on character two]
  - act: MovingShot
    slots: {kind: shoulder}
    say: ["[over] shoulder <cam> <of>", "over the shoulder (cam|camera) <of>"]
    wording: "shoulder cam <of_words>"
  - act: MovingShot
    slots: {kind: panning}
    say: "([{pace}] panning <cam> <of>|panning <cam> <of> {pace})"
    wording: "[{speed:pace}] panning shot <of_words>"
  - act: MovingShot
    slots: {kind: tracking}
    say: ["([{pace}] tracking <cam> <of>|tracking <cam> <of> {pace})", "track [with] [the] {actor:on} [{pace}]"]
    wording: "[{speed:pace}] tracking shot <of_words>"
  - act: SharedShot
    slots: {kind: two}
    say: "<cut_to> two shot <of>"
    wording: "two shot <of_words>"
  - act: SharedShot
    slots: {kind: group}
    say: "<cut_to> (group|three|master) shot <of>"
    wording: "group shot <of_words>"
  - act: SharedShot
    slots: {kind: over}
    say: "over the shoulder [shot] <of>"
    wording: "over the shoulder <of_words>"
  - act: SharedShot
    slots: {kind: view}
    say: "<cut_to> (point of view [<cam>]|(pov|p o v) [<cam>]|subjective <cam>) <of>"
    wording: "point of view [of {actor:on}]"
  - act: SharedShot
    label: Over Whose Shoulder
    slots: {kind: over}
    say: []
    typed: "over the shoulder past {actor:other} <of>"
    wording: "over the shoulder past {actor:other} <of_words>"
  - act: Insert
    label: Insert
    gives_way: true
    say: "insert (on|of) the {thing}"
    wording: "insert on the {thing}"
    examples: [insert on the cup]
  - act: Handheld
    gives_way: true
    say: "(handheld|hand held)"
    wording: handheld
  - act: Handheld
    slots: {shaking: false}
    gives_way: true
    say: "lock it off"
    wording: lock it off
  - act: Reverse
    say: "<cut_to> reverse [angle] [<cam>]"
    wording: reverse shot
  - act: CameraHeight
    say: "<cut_to> {height} angle [<cam>] <of>"
    wording: "{height} angle <of_words>"
  - act: CameraHeight
    slots: {height: eye}
    say: "eye level [<cam>] <of>"
    wording: "eye level <of_words>"
  - act: PlaceCamera
    say: "[(put|place) the] (camera|cam) <here> [(on|looking at) [the] {actor:on}]"
    marks: 1
    wording: "camera here <of_words>"
  - act: PlaceCamera
    slots: {looking: true}
    say: "[(put|place) the] (camera|cam) <here> (looking|pointing) [over] <here>"
    marks: 2
    wording: camera here looking there
  - act: Lens
    label: Lens
    say:
      - "[(use|switch to) [a|an]] {millimetres} (millimetre|millimeter|millimetres|millimeters|mil|mm) [lens]"
      - "lens {millimetres} [millimetres|millimeters|millimetre|millimeter|mil|mm]"
    wording: "{millimetres} mm lens"
    examples: [fifty millimetre lens]
  - act: Cover
    say: "cover (this|that|it|the (scene|take))"
    wording: cover this

  - group: Camera Moves
    act: Zoom
    say: "({pace} zoom {way} [to [a|an] ({size} shot|{close_up:size})]|zoom {way} ([to [a|an] ({size} shot|{close_up:size})];[{pace}]))"
    wording: "zoom {way} [to {size} shot] [{adverb:pace}]"
  - act: CameraMove
    slots: {kind: pan}
    say: "({pace} pan [to the] {side:way}|pan [to the] {side:way} [{pace}])"
    wording: "pan {side:way} [{adverb:pace}]"
  - act: CameraMove
    slots: {kind: tilt}
    say: "({pace} tilt {rise:way}|tilt {rise:way} [{pace}])"
    wording: "tilt {rise:way} [{adverb:pace}]"
  - act: CameraMove
    slots: {kind: pedestal}
    say: "({pace} pedestal {rise:way}|pedestal {rise:way} [{pace}])"
    wording: "pedestal {rise:way} [{adverb:pace}]"
  - act: CameraMove
    slots: {kind: dolly}
    say: "({pace} (dolly|track) {way:way}|(dolly|track) {way:way} [{pace}])"
    wording: "dolly {way:way} [{adverb:pace}]"
  - act: CameraMove
    slots: {kind: truck}
    say: "({pace} (truck|track|dolly) [to the] {side:way}|(truck|track|dolly) [to the] {side:way} [{pace}])"
    wording: "truck {side:way} [{adverb:pace}]"
  - act: CameraMove
    slots: {kind: arc}
    say: "({pace} (arc|orbit) [to the] {side:way}|(arc|orbit) [to the] {side:way} [{pace}])"
    wording: "arc {side:way} [{adverb:pace}]"
  - act: CameraMove
    slots: {kind: crane}
    say: "({pace} (crane|boom) {rise:way}|(crane|boom) {rise:way} [{pace}])"
    wording: "crane {rise:way} [{adverb:pace}]"
  - act: CameraMove
    slots: {kind: dolly, way: in}
    say: "({pace} push in|push in [{pace}])"
  - act: CameraMove
    slots: {kind: dolly, way: out}
    say: "({pace} (pull (out|back)|dolly back)|(pull (out|back)|dolly back) [{pace}])"

  - group: Take
    act: Control
    slots: {command: action}
    say: action
    wording: action
  - act: Control
    slots: {command: cut}
    say: cut
    wording: cut
  - act: Control
    slots: {command: undo}
    say: ["undo [that]", scratch that]
    wording: undo
  - act: Retime
    label: Retime Last
    say: ["make (that|it) <seconds>", "(arrive|get there|be there) in <seconds>"]
    wording: "make that {seconds} seconds"
  - act: Retime
    label: Arrive By
    say: "(arrive|get there|be there) by frame {frame}"
    wording: "arrive by frame {frame}"
  - act: TakeNumber
    label: Go to Take
    say: "take {take:number}"
    wording: "take {take:number}"
  - act: Control
    slots: {command: block it out}
    say: block it out
    wording: block it out
  - act: Control
    slots: {command: go live}
    say: go live
    wording: go live
  - act: Control
    slots: {command: start recording}
    say: start recording
    wording: start recording
  - act: Control
    slots: {command: end recording}
    say: "(end|stop) recording"
    wording: end recording
  - act: Control
    slots: {command: replay}
    say: replay
    wording: replay
  - act: Control
    slots: {command: back to one}
    gives_way: true
    say: back to one
    wording: back to one
  - act: Control
    slots: {command: open the scene}
    say: []
    typed: the scene opens now
    wording: the scene opens now
  - act: Control
    slots: {command: reset}
    say: reset
    wording: reset
  - act: Control
    slots: {command: save file}
    say: save file
    wording: save file
  - act: Control
    slots: {command: open file}
    say: open file
    wording: open file
  - act: Control
    slots: {command: bake}
    say: bake [(it|the (take|scene|animation))]
    wording: bake
  - act: Control
    slots: {command: render board}
    say: "(render|make) [the] (board|storyboard)"
    wording: render the board
  - act: Control
    slots: {command: render animatic}
    say: "(render|make) [the] animatic"
    wording: render the animatic
  - act: Control
    slots: {command: replant}
    say: "replant [the] feet"
    wording: replant the feet
  - act: Control
    slots: {command: cancel render}
    say: "cancel [the] render"
    wording: cancel render
  - act: Control
    slots: {command: stop listening}
    say: stop listening
  - act: Control
    slots: {command: start listening}
    say: start listening
  - act: Control
    slots: {command: "yes"}
    say: "(yes|yeah|yep)"

  - group: Set and Cast
    act: DrawBox
    say: "draw [a|an] <box>"
    marks: 2
    wording: draw box
  - act: Control
    slots: {command: box finished}
    say: "<box> finish[ed]"
    wording: box finished
  - act: PlaceActor
    label: Place Actor
    say: "place [the] {actor} <here>"
    marks: 1
    wording: "place {actor} here"
  - act: PlaceActor
    say: []
    typed: "place [the] {actor} turned {any_angle:turned} degrees <here>"
    marks: 1
    wording: "place {actor} turned {any_angle:turned} degrees here"
  - act: Cast
    label: Cast Actor
    say: "cast [the] {actor} as [the] {actor:role}"
    wording: "cast {actor} as {actor:role}"
  - act: PlaceProp
    label: Place Prop
    say: "place [a|the] {prop} <here>"
    typed: "place (a|an|the) {noun:prop} <here>"
    marks: 1
    wording: "place a {noun:prop} here"

  # Names come last, so that no armature or clip can take a phrase away.
  - act: Select
    label: Select Both
    slots: {actor: null}
    say: "[select] both [characters]"
    wording: both
  - act: Select
    label: Select Everyone
    slots: {actor: null, everyone: true}
    say: "[select] (everyone|everybody)"
    wording: everyone
  - act: Select
    label: Select Actor
    say: "[select [the]] {actor}"
    wording: "{actor}"
  - group: Gestures
    act: Perform
    say: "{verb} [<timed>]"
    wording: "{verb} <timed_words>"
  - act: Stop
    say: "stop {verb}"
    wording: "stop {verb}"
