"""Our figures, on the scales by which CompreFace's clients decide for themselves."""

from patchface.vision import Box, Face

# Double Take matches from 0.60 and calls a face unknown below 0.40; Viseron's line is 0.50.
LEAST_ACCEPTED = 0.6
MOST_REJECTED = 0.39
# The det_prob_threshold that both send unless told otherwise.
LEAST_DETECTED = 0.8
# CompreFace's default detector adds about these shares of a face's width and height on each side.
SIDE_MARGIN, TOP_MARGIN = 0.22, 0.10


def similarity(confidence: float, threshold: float) -> float:
    """Rises with the confidence, and at the threshold jumps the band that clients differ on."""
    if confidence >= threshold:
        above = (confidence - threshold) / (1 - threshold)
        return round(LEAST_ACCEPTED + (1 - LEAST_ACCEPTED) * above, 5)
    return round(MOST_REJECTED * confidence / threshold, 5)


def probability(detector_score: float) -> float:
    """Covered faces, and many of Haar's, score under 0.8. The clients' default must keep them."""
    return round(LEAST_DETECTED + (1 - LEAST_DETECTED) * float(detector_score), 5)


def box_of(face: Face) -> dict[str, float]:
    return {"probability": probability(face.probability), **corners(face.box, face.image_size)}


def corners(box: Box, image_size: tuple[int, int]) -> dict[str, int]:
    """As wide as CompreFace's, since Double Take ignores a match whose box is small."""
    x, y, width, height = box
    side, top = round(SIDE_MARGIN * width), round(TOP_MARGIN * height)
    return {
        "x_min": max(x - side, 0),
        "y_min": max(y - top, 0),
        "x_max": min(x + width + side, image_size[0]),
        "y_max": min(y + height + top, image_size[1]),
    }
