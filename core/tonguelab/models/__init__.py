"""Networks and their files. Only `registry`, `geometry` and `segmenter` work without torch."""

import os

# ONNX Runtime reports usage to its makers unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
