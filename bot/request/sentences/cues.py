"""What a word can signal. Each cue is an entry under `[cues]` in every language's sentences.toml."""

from enum import StrEnum, auto


class Cue(StrEnum):
    # How a sentence is put together
    AND = auto()  # starts a new clause
    OR = auto()
    VERSUS = auto()
    NOT = auto()
    OF = auto()  # 45 of 50
    IN_EVERY = auto()  # 1 in 50
    THEM = auto()  # 9 of those
    THAN = auto()
    TO = auto()
    INSTEAD = auto()  # the next number is the one to leave behind
    OPENER = auto()  # starts the words about the next number, where no comma does
    RELATIVE = auto()  # goes on about the cases just named
    BOTH = auto()
    CASES = auto()  # students, emails
    FILLER = auto()  # politeness and background

    # What a number is
    PERCENT = auto()
    TIMES = auto()
    MONEY = auto()
    CENTS = auto()
    NAME = auto()  # the number after it is part of a name: model 2
    PARAMETER = auto()  # as in k=5
    UNIT = auto()  # the number before it counts no cases: 3 months

    # Which cases are meant
    TP = auto()
    FP = auto()
    FN = auto()
    TN = auto()
    POSITIVE = auto()  # either the truth or the result
    NEGATIVE = auto()
    REAL_CASE = auto()  # a noun for the class that is looked for
    USING = auto()  # a drug test's words for that class
    OTHER_CASE = auto()
    SAYS = auto()  # the class that follows is the model's word
    AS = auto()
    TO_BE = auto()  # as AS, between two classes
    REALLY = auto()  # the class that follows is the truth
    FLAG = auto()
    RESULT = auto()  # says that in this story "positive" is the test's result
    CATCH = auto()  # flagged, and probably rightly
    CLEAR = auto()
    RIGHT = auto()
    WRONG = auto()
    MISTAKE = auto()  # a word for WRONG that can count the mistakes of both kinds, as "wrongly" cannot
    TRIED_ON = auto()  # after TOTAL, it ends the name of what was tried: "ran the alert on 640"
    TOTAL = auto()
    REST = auto()
    ALL = auto()
    ANY = auto()  # "did not block any"
    ALL_BUT = auto()
    DID = auto()  # "and 260 did"
    LIKEWISE = auto()  # "and so did 11"
    FURTHER = auto()  # "and 20 others"
    INTENT = auto()  # what follows has not happened
    OCCASION = auto()  # one time or model among several
    TRIAL = auto()  # its cases may be only some of those named before it
    TRAINING = auto()  # the number beside it counts cases that were not scored
    NONE = auto()

    # Targets, cuts and costs
    WISH = auto()  # a figure to aim for
    CLAIM = auto()  # a figure to check
    IN_USE = auto()  # a share beside it is the real base rate
    OURS = auto()  # as IN_USE, if the share is not said to be of something else
    REPORTED = auto()  # a figure beside it was seen somewhere, and is not asked for
    CUT = auto()
    SCORE = auto()
    ABOVE = auto()
    AT_LEAST = auto()
    BELOW = auto()
    AT_MOST = auto()
    BEST = auto()
    CAPACITY = auto()
    ACT = auto()  # what people do about a flagged case
    TOP = auto()
    COST = auto()
    WORSE = auto()
    MILDER = auto()
    EQUAL = auto()
    ALIKE = auto()  # with no number, the two mistakes cost the same
    RATIO = auto()
    PREFER = auto()
    FOCUS = auto()  # the metric beside it leads

    # Columns and rows
    BY = auto()
    WHICH = auto()  # before a column it groups, and before cases it lists
    ONLY = auto()
    EXCEPT = auto()
    ALSO = auto()  # a value is added to the earlier filter
    BUT = auto()  # as EXCEPT, after a clause with "all"
    LEFT_OUT = auto()  # as EXCEPT, but only straight after a name: "leave the men out"
    SINCE = auto()
    AFTER = auto()
    BEFORE = auto()
    UNTIL = auto()
    BETWEEN = auto()
    LATELY = auto()
    COMPARE = auto()
    EARLIER = auto()
    NO_WORSE = auto()
    MARGIN = auto()  # the figure beside it is how far a model may fall short of another
    POINTS = auto()  # percentage points
    ROW = auto()
    COLUMN = auto()
    TRUTH = auto()
    GUESS = auto()
    WEIGHT = auto()
    POSITIVE_CLASS = auto()
    NEGATIVE_CLASS = auto()
    ORDER = auto()  # the classes that follow are in order
    DESCENDING = auto()  # and start from the highest

    # What to show
    LIST = auto()
    WHO = auto()  # asks for cases, even with nothing else said
    WEAK_SPOT = auto()
    WHERE = auto()  # with POOR or a mistake, as WEAK_SPOT
    POOR = auto()
    TREND = auto()
    WORKING = auto()
    CHART = auto()
    LOOSE = auto()  # has an everyday sense too, so it asks for a view only if its clause bears that out
    QUALITY = auto()  # asks how well it does, and not for rows
    RESULTS = auto()  # the model or its scores as a whole, and not its rows
    PLANNED = auto()  # the verb after it tells what someone will do or has done, and asks for nothing
    LANGUAGE = auto()  # beside a language's name
    SKLEARN = auto()

    # Taking an option back
    TAKE_BACK = auto()
    UNDO = auto()  # takes back the last option, if none is named
    CORRECTION = auto()  # a count that follows replaces the one given
    SWAP = auto()  # says that two things are the wrong way round, which is always quoted
    START_OVER = auto()
    FILTER = auto()
    BAR = auto()
    GROUPING = auto()
    EVERYONE = auto()

    # Talk
    GREETING = auto()
    YES = auto()
    THANKS = auto()
    HELP = auto()
    DEFINE = auto()  # with nothing to score, asks what a metric is
    MEANING = auto()  # asks that even beside a result
    WHICH_METRIC = auto()
    HOW_MANY = auto()
    ERRAND = auto()  # something that no sentence can ask of the bot, so it is always quoted
    REPORT = auto()  # as ERRAND, and the reply says how to get one
    REQUEST = auto()  # the clause asks for something, so it is quoted if nothing came of it


CELL_NAMES = (Cue.TP, Cue.FP, Cue.FN, Cue.TN)
