"""Networks and their files. Only `registry`, `geometry` and `segmenter` work without torch."""
