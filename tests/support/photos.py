"""Photos of ORL's people as files, for the checks at sign-up and the comparisons."""

import cv2

from tests.support.faces import encoded, orl_face, photo_of


def orl_photo(orl, *people, shot=1, scale=1.5, blur=0):
    pixels = photo_of(*(orl_face(orl, person, shot) for person in people), scale=scale)
    return encoded(cv2.GaussianBlur(pixels, (0, 0), blur) if blur else pixels)
