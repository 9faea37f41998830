language: de
links: {then: "[und] dann"}
rules:
  - {act: Move, slots: {gait: walk}, say: "geh [los]"}
phrases:
  winke: wave
