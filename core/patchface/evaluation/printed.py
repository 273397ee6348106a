"""The figures that the two papers print, in percent: mean accuracy, without their deviations."""

# A row is a method, then its projection or variant. None is a cell that the paper lacks.
Rows = dict[str, tuple[float | None, ...]]

# Li, Shen, Shen, Yang and Gao (2016). In Tables 1 and 4 a row has 25, 50, 100, 200 and 400
# dimensions, as far as it goes.
LRE_1: Rows = {
    "nn lda": (93.4,),
    "nfl lda": (89.4,),
    "src lda": (92.5,),
    "lrc lda": (58.0,),
    "nn random": (42.6, 51.4, 54.2, 54.8, 56.6),
    "nfl random": (83.2, 88.2, 89.5, 90.7, 90.9),
    "src random": (80.1, 90.7, 94.7, 96.6, 97.1),
    "lrc random": (25.9, 88.1, 93.1, 94.5, 94.7),
    "nn pca": (22.3, 30.4, 34.4, 36.6, 37.0),
    "nfl pca": (69.5, 77.4, 81.4, 83.0, 83.5),
    "src pca": (80.4, 89.1, 92.8, 94.2, 95.1),
    "lrc pca": (74.7, 88.1, 89.8, 90.7, 90.8),
    "lre": (96.5, 99.6, 99.7, 99.9),
    "boosted-lre": (95.6, 99.6, 99.8, 99.9),
    "adaptive-lre": (98.3, 99.8, 99.9, 99.9),
}
LRE_2: Rows = {
    "lrc random": (74.1, 69.7, 68.4, 45.5, 30.4, 16.7),
    "def": (42.9, 80.1, 88.8, 72.3, 48.0, 26.6),
    "block-src": (94.1, 93.3, 94.1, 85.7, 78.3, 56.8),
    "lre": (93.9, 98.2, 98.8, 97.5, 94.2, 86.1),
    "adaptive-lre": (98.5, 99.6, 99.7, 99.4, 98.3, 93.8),
    "adaptive-lre printed": (None,) * 6,
}
LRE_3: Rows = {
    "lrc random": (81.0, 54.5, 10.7),
    "def": (88.2, 91.2, 85.2),
    "block-src": (87.5, 95.7, 86.0),
    "lre": (82.0, 85.0, 86.5),
    "adaptive-lre": (92.8, 96.1, 95.8),
    "adaptive-lre printed": (None,) * 3,
}
LRE_4: Rows = {
    "nn lda": (95.3, 97.4, 97.9),
    "nfl lda": (92.5, 96.8, 97.9),
    "src lda": (94.6, 97.4, 97.9),
    "lrc lda": (72.8, 94.5, 97.1),
    "nn random": (17.0, 19.8, 22.8, 22.2, 23.6),
    "nfl random": (44.9, 55.2, 60.9, 63.1, 65.1),
    "src random": (45.4, 71.3, 85.8, 91.5, 93.9),
    "lrc random": (43.0, 71.6, 78.9, 82.1, 83.5),
    "nn pca": (19.4, 20.4, 21.7, 21.8, 22.0),
    "nfl pca": (41.9, 48.2, 52.1, 54.3, 55.4),
    "src pca": (52.7, 72.1, 80.8, 83.6, 83.9),
    "lrc pca": (60.3, 75.3, 80.3, 82.1, 82.7),
    "lre": (97.0, 98.7, 99.0, 99.1),
    "boosted-lre": (96.8, 98.6, 98.9, 99.0),
    "adaptive-lre": (98.4, 99.1, 99.4, 99.5),
}
LRE_6: Rows = {
    "nn pca": (24.15, 28.10, 32.23, 37.00),
    "nn lda": (27.89, 33.42, 38.42, 44.25),
    "src pca": (30.25, 35.24, 39.97, 45.13),
    "lre": (33.33, 45.92, 53.86, 59.80),
    "adaptive-lre": (34.60, 45.38, 54.27, 59.7),
}

# Zhang, Perina, Murino and Del Bue (2015). Their Table 2 prints errors: 4.48 and 2.99.
MCT_1: Rows = {
    "nn pca": (71.0, 61.0, 44.2),
    "src pca": (88.0, 90.0, 44.1),
    "mct pca": (97.0, 96.1, 44.9),
    "src default": (None, None, None),
    "mct default": (None, None, None),
}
MCT_2: Rows = {
    "src": (95.52,),
    "mct": (97.01,),
    "src default": (None,),
    "mct default": (None,),
}
