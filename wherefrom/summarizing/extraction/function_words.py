"""English words that say little by themselves. In other languages, every word counts as a content word."""

from wherefrom.text.words import stems

FUNCTION_STEMS = frozenset(
    stems(
        """
        a an the this that these those some any each every all both no not nor other another such own same
        i me my we us our you your he him his she her it its they them their who whom whose which what
        am is are was were be been being have has had having do does did will would shall should can could
        may might must and or but if because as while than so then though although when where why how
        of in on at by for with from to into onto about over under after before between through during
        against up down out off also just only very too more most there here now s t d ll m re ve said says
        """
    )
)
