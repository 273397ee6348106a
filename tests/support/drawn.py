"""Drawn faces, in colour, that the real detector finds and the real embedding tells apart."""

import cv2
import numpy as np

SIDE = 160
FINER = 3


def drawn_photo(person, shot=0):
    """A (160, 160, 3) RGB photo. Shots of one person differ in place, tilt, light and noise."""
    traits, chance = np.random.default_rng([2, person]), np.random.default_rng([3, person, shot])
    y, x = (np.mgrid[: SIDE * FINER, : SIDE * FINER] / FINER - SIDE / 2).astype(np.float32) / 50
    image = np.full((*x.shape, 3), 150, np.float32)

    def paint(colour, centre, axes, slant=0.0, bend=0.0, edge=6.0, strength=1.0):
        across = np.abs(x) - centre[0]
        down = y - centre[1] - slant * across - bend * across**2
        distance = np.hypot(across / axes[0], down / axes[1])
        cover = strength * (0.5 - 0.5 * np.tanh(edge * (distance - 1)))[..., None]
        image[:] += cover * (np.float32(colour) - image)

    pick = traits.uniform
    skin = pick(0.45, 1) * np.array([245, pick(175, 205), pick(140, 180)])
    hair, shade = pick(0.05, 0.7) * np.array([200, 150, 100]), 0.5 * skin
    width, eye, nose, mouth = pick(0.7, 0.92), pick(0.3, 0.4), pick(0.12, 0.3), pick(0.48, 0.62)
    paint(hair, (0, -0.35), (width + 0.12, 1.0), edge=20)
    paint(skin, (0, 0.02), (width, pick(1, 1.15)), edge=15)
    paint(shade, (eye, -0.22), (0.26, pick(0.1, 0.2)), edge=2, strength=pick(0.2, 0.8))
    paint(hair, (eye, pick(-0.5, -0.36)), (0.22, pick(0.02, 0.07)), pick(-0.3, 0.3), pick(0, 2), 3)
    opening = pick(0.035, 0.075)
    paint((230, 225, 220), (eye, -0.22), (pick(0.11, 0.17), opening), pick(-0.25, 0.2))
    paint(pick(10, 110, 3), (eye, -0.22), (0.06, opening))
    paint(shade, (pick(0.08, 0.16), 0), (0.05, 0.25), edge=1.5, strength=pick(0.2, 0.7))
    paint(0.6 * shade, (pick(0.05, 0.13), nose), (0.07, 0.04), pick(-0.6, 0.4), edge=2)
    paint(shade, (pick(0.3, 0.5), 0.35), (0.06, 0.3), edge=1.5, strength=pick(0, 0.6))
    lips, bend = pick(0.18, 0.34), pick(-1.2, 0.6)
    paint(skin * [0.8, 0.5, 0.55], (0, mouth), (lips, pick(0.04, 0.13)), 0, bend, 4)
    paint(0.5 * shade, (0, mouth), (lips, 0.015), 0, bend, 3)
    half = np.float32(traits.normal(0, 0.1, (18, 9)))
    relief = cv2.resize(np.hstack([half, half[:, ::-1]]), x.shape, interpolation=cv2.INTER_CUBIC)
    image *= (1 + relief * (np.hypot(x / width, y) < 1))[..., None]

    move = cv2.getRotationMatrix2D((SIDE * FINER / 2,) * 2, chance.uniform(-4, 4), 1)
    move[:, 2] += chance.uniform(-12, 12, 2)
    image = cv2.warpAffine(image, move, x.shape, borderMode=cv2.BORDER_REPLICATE)
    image *= (chance.uniform(0.85, 1.05) + chance.uniform(-0.08, 0.08) * x)[..., None]
    small = cv2.resize(image, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    return np.uint8(np.clip(small + chance.normal(0, 2, small.shape), 0, 255))
