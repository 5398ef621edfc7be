"""From a photo to masks, measurements and pictures."""
