"""Reading a PDF, which has no tables or paragraphs: only glyphs, and lines drawn among them.

Distances are in points from the top left of the page as it is read, or in ems: multiples of the
size of the type.
"""
