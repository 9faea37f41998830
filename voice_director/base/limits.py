"""How much of each thing is accepted. All are well above real use, and docs/limits.md states them."""

SCRIPT_BYTES = 2_000_000  # and of a recording's clicks
SETTINGS_BYTES = 200_000  # of a grammar, phrases, a catalogue or a clip's settings
LINE_CHARACTERS = 20_000  # on one line of a script
SENTENCE_WORDS = 1000  # in one chain of directions
SPEECH_CHARACTERS = 2000  # in one line that an actor says
DIRECTIONS = 10_000  # in a take; and clicks in a recording

TAKE_SECONDS = 3600
TAKE_FRAMES = 216_000  # an hour at 60 frames a second
ACTOR_FRAMES = 1_000_000  # a take's frames times its actors, which is what memory follows
LAST_FRAME = 1_048_574  # Blender's own
METRES = 10_000  # from the origin, along each axis
ACTORS = 100
PIECES = 2000  # boxes, furniture and props that a take places

PHRASES = 500  # rules, phrases and synonyms in one file
PHRASE_DIRECTIONS = 50  # that one phrase gives
PHRASE_DEPTH = 10  # of phrases that use phrases
TEMPLATE_WORDS = 100  # on the longest way through a template
TEMPLATE_DEPTH = 20  # of its brackets and parts
TEMPLATE_SIZE = 5000  # its choices, or its pieces once every part is written out
LIST_NUMBERS = 2000  # that one list of a grammar spells out

JOINTS = 1000  # in a BVH file
FRAMES = 200_000  # in a BVH file

XAML_BYTES = 8_000_000  # of one file
XAML_FILES = 200  # that one script reads
XAML_DEPTH = 60  # of elements, counted through imports
XAML_ITEMS = 50_000  # once imports are written out; and times that items start, once loops are

EXPRESSION_PIECES = 100  # names, values and signs in one cond or expr of a conversation
ANSWER_WORDS = 20  # in one answer that a field lists
CONVERSATION_DEPTH = 20  # of XAML files that each go on to the next from a conversation

WRITTEN_CLIPS = 1000  # in a take's header
WRITTEN_KEYS = 14_000  # in all of them, so that the take stays within SCRIPT_BYTES
VERB_CHARACTERS = 100  # of a written clip's name
IDLE_JUMPS = 100  # that a conversation makes in a row, with nothing said, done or asked

BEHAVIOUR_STATES = 200  # in one file; and its values
BEHAVIOUR_ENTRIES = 2000  # its formulas, directions and transitions together
FORMULA_CHARACTERS = 2000
FORMULA_DEPTH = 40  # of brackets and operators
VALUE_ITEMS = 500  # in one list, counting those of the lists inside it
FORMULA_WORK = 100_000  # steps that one behaviour's formulas may take in a tick
GAME_SQUARES = 9  # still free, when a best move is asked for
FORM_ITEMS = 500  # in one form of a conversation; and forms in a file
