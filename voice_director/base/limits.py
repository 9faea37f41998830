"""How much of each thing is accepted. All are well above real use.

The comments are the table in docs/reference/formats.md: run `python -m tools.write_reference` after a change.
"""

# A take
TAKE_SECONDS = 3600  # seconds
TAKE_FRAMES = 216_000  # frames
ACTOR_FRAMES = 1_000_000  # frames times actors, which is what memory follows
LAST_FRAME = 1_048_574  # as its last frame, which is Blender's own limit
DIRECTIONS = 10_000  # directions, or clicks in a recording
ACTORS = 100  # directed actors
PIECES = 2000  # boxes, furniture and props that it places
METRES = 10_000  # metres from the origin, along each axis
SPEECH_CHARACTERS = 2000  # characters in a spoken line

# A set
SET_TRIANGLES = 20_000_000  # triangles, once detail under 1.5 cm is dropped and scattered copies are made coarser
SET_INSTANCES = 2_000_000  # objects and instances

# A script
SCRIPT_BYTES = 2_000_000  # a file, also of clicks
LINE_CHARACTERS = 20_000  # characters on a line
SENTENCE_WORDS = 1000  # words in a chain of directions

# A screenplay
FDX_BYTES = 20_000_000  # a Final Draft file; a Fountain file is as a script
SCENES = 500  # scenes
PARTS = 200  # parts

# Written clips
WRITTEN_CLIPS = 1000  # clips in a take
WRITTEN_KEYS = 14_000  # keys in all, so that the take still fits in a script
VERB_CHARACTERS = 100  # characters in a name

# Phrases and grammars
SETTINGS_BYTES = 200_000  # a file, also of a catalogue, clip settings or a behaviour
PHRASES = 500  # rules, phrases and synonyms
PHRASE_DIRECTIONS = 50  # directions from one phrase
PHRASE_DEPTH = 10  # levels of phrases that use phrases
TEMPLATE_WORDS = 100  # words on the longest way through a template
TEMPLATE_DEPTH = 20  # levels of its brackets and parts
TEMPLATE_SIZE = 5000  # choices or pieces in it, with its parts written out
LIST_NUMBERS = 2000  # numbers in a list

# BVH
JOINTS = 1000  # joints
FRAMES = 200_000  # frames

# XAML
XAML_BYTES = 8_000_000  # a file
XAML_FILES = 200  # files for one script
XAML_DEPTH = 60  # levels of elements, counted through imports
XAML_ITEMS = 50_000  # items, with imports and loops written out

# A conversation
FORM_ITEMS = 500  # forms in a file, or items in a form
ANSWER_WORDS = 20  # words in a listed answer
EXPRESSION_PIECES = 100  # names, values and signs in an expression
CONVERSATION_DEPTH = 20  # XAML files that each go on to the next
IDLE_JUMPS = 100  # jumps in a row with nothing said, done or asked

# A behaviour
BEHAVIOUR_STATES = 200  # states, or values
BEHAVIOUR_ENTRIES = 2000  # formulas, directions and transitions together
FORMULA_CHARACTERS = 2000  # characters in a formula
FORMULA_DEPTH = 40  # levels of its brackets and operators
FORMULA_WORK = 100_000  # steps of formulas in a tick
VALUE_ITEMS = 500  # items in a list, with those of the lists inside it
GAME_SQUARES = 9  # free squares when a best move is asked for

# Cameras
CHESSBOARD_PICTURES = 200  # pictures for one calibration
