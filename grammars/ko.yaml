# What can be said in Korean: a small part of what can in English. It needs a Korean Vosk model.
# A language model wrote it, and no native speaker has checked it. docs/reference/formats.md describes the format.
#
# Vosk's Korean model lists particles as words of their own, so "왼쪽으로" is written "왼쪽 으로" in `say`, and
# joined up in `typed`.
language: ko

links:
  then: "(그다음|그 다음)"
  and: 그리고

fillers:
  hesitations: [음]
  openers: [자]

cast: {say: "{number} 번 배우", spoken: 4}

lists:
  gait:
    - {in: "(걸어|걸어가)", out: walk}
    - {in: "(뛰어|뛰어가|달려)", out: run}
  pace: [{in: 천천히, out: slow}, {in: 빨리, out: fast}]
  side: [{in: 왼쪽, out: left}, {in: 오른쪽, out: right}]
  toward: [{in: 왼쪽으로, out: left}, {in: 오른쪽으로, out: right}]
  angle: [{in: 정면, out: front}, {in: 측면, out: side}]
  thing: {free: name, known: [{in: 문, out: door}]}
  way: [{in: 인, out: in}, {in: 아웃, out: out}]

rules:
  - {act: Move, say: "[{pace}] {gait}"}
  - {act: Move, say: "(여기까지|여기 로) [{pace}] {gait}", typed: "여기로 [{pace}] {gait}", marks: 1}
  - {act: Move, say: "{thing} 까지 [{pace}] {gait}"}
  - {act: Move, slots: {gait: backwards}, say: 뒤로 걸어}
  - {act: Turn, say: "{side} [으로] 돌아", typed: "{toward:side} 돌아"}
  - {act: Turn, slots: {side: left, degrees: 180}, say: 뒤로 돌아}
  - {act: Stop, say: "(멈춰|정지|스탑|스톱)"}

  - {act: Perform, slots: {verb: wave}, say: 손 흔들어}
  - {act: Perform, slots: {verb: jump}, say: 점프}
  - {act: Perform, slots: {verb: applaud}, say: 박수 쳐}
  - {act: Perform, slots: {verb: sit down}, say: 앉아}
  - {act: Perform, slots: {verb: stand up}, say: "(일어나|일어서)"}
  - {act: Perform, slots: {verb: pick up}, say: 집어 들어}
  - {act: Perform, slots: {verb: throw}, say: 던져}
  - {act: Say, say: "대사 {line:text}"}
  - {act: Select, say: "{actor}"}

  - {act: View, say: "{angle} 카메라"}
  - {act: Zoom, say: "줌 {way}"}

  - {act: Control, slots: {command: action}, say: 액션}
  - {act: Control, slots: {command: cut}, say: 컷}
  - {act: Control, slots: {command: undo}, say: 취소}
  - {act: Control, slots: {command: replay}, say: 다시 재생}
  - {act: Control, slots: {command: stop listening}, say: 듣기 중지}
  - {act: Control, slots: {command: start listening}, say: 듣기 시작}
  - {act: Control, slots: {command: "yes"}, say: "(네|맞아)"}
