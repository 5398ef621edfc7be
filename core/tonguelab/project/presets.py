"""Ready-made sets of photo-level attributes."""

from tonguelab.project.settings import STARTER_ATTRIBUTES, Attribute

PRESETS = {
    "starter": STARTER_ATTRIBUTES,
    # The vocabulary of Table 1 in the deep RBFNN paper.
    "deep-rbfnn": {
        "tongue_body": Attribute(values=("medium", "enlarged", "small")),
        "tongue_color": Attribute(values=("mild_red", "red", "pale", "bluish")),
        "tongue_surface": Attribute(
            values=("red_spots", "black_spots", "fissures", "petechiae"), multiple=True
        ),
        "teeth_markings": Attribute(values=("yes", "no")),
        "fur_color": Attribute(values=("white", "black", "yellow")),
        "saliva": Attribute(values=("normal", "dry", "wet")),
        "fur_thickness": Attribute(values=("thin", "thick", "no_fur")),
    },
}
