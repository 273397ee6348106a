"""Our figures, on the scales by which CompreFace's clients decide for themselves."""

# Double Take matches from 0.60 and calls a face unknown below 0.40; Viseron's line is 0.50.
LEAST_ACCEPTED = 0.6
MOST_REJECTED = 0.39
# The det_prob_threshold that both send unless told otherwise.
LEAST_DETECTED = 0.8


def similarity(confidence: float, threshold: float) -> float:
    """Rises with the confidence, and at the threshold jumps the band that clients differ on."""
    if confidence >= threshold:
        above = (confidence - threshold) / (1 - threshold)
        return round(LEAST_ACCEPTED + (1 - LEAST_ACCEPTED) * above, 5)
    return round(MOST_REJECTED * confidence / threshold, 5)


def probability(detector_score: float) -> float:
    """Covered faces, and many of Haar's, score under 0.8. The clients' default must keep them."""
    return round(LEAST_DETECTED + (1 - LEAST_DETECTED) * float(detector_score), 5)
