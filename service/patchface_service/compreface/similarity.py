"""Our confidence, as the similarity on which CompreFace's clients decide for themselves."""

# Double Take matches from 0.60 and calls a face unknown below 0.40; Viseron's line is 0.50.
LEAST_ACCEPTED = 0.6
MOST_REJECTED = 0.39


def similarity(confidence: float, threshold: float) -> float:
    """Rises with the confidence, and at the threshold jumps the band that clients differ on."""
    if confidence >= threshold:
        above = (confidence - threshold) / (1 - threshold)
        return round(LEAST_ACCEPTED + (1 - LEAST_ACCEPTED) * above, 5)
    return round(MOST_REJECTED * confidence / threshold, 5)
