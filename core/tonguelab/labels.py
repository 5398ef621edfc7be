"""Label names that mean something to the product."""

CRACK = "crack"
TONGUE = "tongue"
ATTRIBUTES = "attributes"  # what a run that learns the photo-level answers has for its label

# Labelme's spellings for a region that counts neither way and for a hole in what lies beneath.
IGNORE = "__ignore__"
BACKGROUND = "_background_"
RESERVED = (IGNORE, BACKGROUND)
