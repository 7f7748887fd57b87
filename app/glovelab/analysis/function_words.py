"""The commonest function words of English."""

_ENGLISH = """a about after all also an and any are as at be because been before being but by can could did do
does each for from had has have he her here him his how i if in into is it its may me more most my no not of
on one only or other our out over shall she should so some such than that the their them then there these
they this those to too up us very was we were what when where which while who will with would you your"""

ENGLISH_FUNCTION_WORDS = frozenset(_ENGLISH.split())
