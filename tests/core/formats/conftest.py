import io
import json

import numpy as np
import pytest
from PIL import Image


class Folder:
    """Builds the files that a user would import."""

    size = (40, 60)

    def __init__(self, path):
        self.path = path

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def picture(self, name, image, **options):
        image = image if isinstance(image, Image.Image) else Image.fromarray(image)
        return self.write(name, self.encode(image, name, **options))

    def photo(self, name, seed=0, **options):
        return self.picture(name, self.pixels(seed), **options)

    def mask(self, name, mask=None):
        return self.picture(name, (self.ring() if mask is None else mask).astype(np.uint8) * 255)

    def labelme(self, name, shapes, *, encoding="utf-8", **keys):
        stem = name.rpartition("/")[2].removesuffix(".json")
        document = {"shapes": shapes, "imagePath": f"{stem}.jpg"} | keys
        return self.write(name, json.dumps(document, ensure_ascii=False).encode(encoding))

    @staticmethod
    def encode(image, name, **options):
        buffer = io.BytesIO()
        image.save(
            buffer, Image.registered_extensions()[name[name.rindex(".") :].lower()], **options
        )
        return buffer.getvalue()

    @staticmethod
    def box(label, left=5, **keys):
        points = [[left, 5], [left + 10, 5], [left + 10, 20], [left, 20]]
        return {"label": label, "points": points} | keys

    @classmethod
    def pixels(cls, seed=0):
        return np.random.default_rng(seed).integers(0, 256, (*cls.size, 3), dtype=np.uint8)

    @classmethod
    def ring(cls):
        mask = np.zeros(cls.size, dtype=bool)
        mask[8:32, 8:40] = True
        mask[16:24, 16:24] = False
        return mask


@pytest.fixture
def source(tmp_path):
    return Folder(tmp_path / "source")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"
