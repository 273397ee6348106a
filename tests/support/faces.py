"""Faces for tests. Generated ones suit `crop` galleries; photos of ORL's people suit detectors."""

import io

import cv2
import numpy as np
from PIL import Image


def generated_face(person, shot=0, size=(64, 56)):
    """A grey (height, width) face. Shots of one person differ in lighting, shift and noise."""
    traits = np.random.default_rng([0, person])
    chance = np.random.default_rng([1, person, shot])
    y, x = np.meshgrid(*(np.linspace(-1, 1, side) for side in size), indexing="ij")
    shift_x, shift_y = chance.uniform(-0.025, 0.025, 2)
    x, y = x + shift_x, y + shift_y

    def blob(centre_x, centre_y, width, height):
        distance = ((np.abs(x) - centre_x) / width) ** 2 + ((y - centre_y) / height) ** 2
        return np.exp(-(distance**2))

    eye_x, eye_y, nose_y, mouth_y = traits.normal([0.38, -0.25, 0.15, 0.52], 0.03)
    face = 50 + traits.uniform(100, 130) * blob(0, 0, 1, 1.2)
    face -= 70 * blob(eye_x, eye_y, 0.15, 0.07) + 45 * blob(eye_x, eye_y - 0.18, 0.22, 0.04)
    face -= 30 * blob(0, nose_y, 0.14, 0.06) + 55 * blob(0, mouth_y, traits.uniform(0.2, 0.4), 0.06)
    grid = [np.float32((axis + 1) / 2) for axis in (x, y)]
    for cells in (8, 20):
        skin = np.float32(traits.normal(0, 14, (cells + 3, cells + 3)))
        face += cv2.remap(skin, *(axis * cells + 1 for axis in grid), cv2.INTER_CUBIC)
    light = chance.uniform(0.8, 1.1) + chance.uniform(-0.2, 0.2) * x + chance.uniform(-0.1, 0.1) * y
    return np.uint8(np.clip(face * light + chance.normal(0, 3, size), 0, 255))


def generated_gallery(people=5, shots=5, size=(64, 56), first_shot=0):
    """{"person-0": [face, ...], ...}. Pass a later `first_shot` for probes."""
    return {
        f"person-{person}": [generated_face(person, first_shot + n, size) for n in range(shots)]
        for person in range(people)
    }


def encoded(pixels, format="PNG", **options):
    """The bytes of an image file, from an array or a Pillow image."""
    image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def write_gallery(folder, gallery):
    """One subfolder of PNG files a person."""
    for name, faces in gallery.items():
        (folder / name).mkdir(parents=True)
        for number, face in enumerate(faces):
            (folder / name / f"{number}.png").write_bytes(encoded(face))
    return folder


def orl_face(orl, person, shot=1):
    """People count from 1 to 40, and shots from 1 to 10."""
    return np.array(Image.open(orl / f"s{person}" / f"{shot}.png"))


def photo_of(*faces, scale=1.5, margin=50):
    """An RGB photo of grey faces, side by side on a plain wall. `scale` may be one a face."""
    scales = np.broadcast_to(scale, len(faces))
    faces = [cv2.resize(face, None, fx=s, fy=s) for face, s in zip(faces, scales, strict=True)]
    height = max(face.shape[0] for face in faces) + 2 * margin
    width = sum(face.shape[1] + margin for face in faces) + margin
    photo, left = np.full((height, width), 60, np.uint8), margin
    for face in faces:
        top = (height - face.shape[0]) // 2
        photo[top : top + face.shape[0], left : left + face.shape[1]] = face
        left += face.shape[1] + margin
    return np.uint8(photo[..., None] * [1, 0.88, 0.8])
