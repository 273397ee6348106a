"""Every speed case by name. Cases of one run share the models that they set up."""

from benchmarks.mct_cvxpy import mct_against_cvxpy
from benchmarks.speed import crops, load, photos, scale

CASES = {
    "lre-train": crops.lre_training,
    "lre-identify": crops.lre_in_process,
    "lre-http": crops.lre_over_http,
    "crops": crops.ensemble_on_crops,
    "photo": photos.small_photos,
    "large-photo": photos.large_photos,
    "batch": crops.batches,
    "clients": load.many_clients,
    "during-training": load.during_training,
    "people": scale.many_people,
    "train-growth": scale.training_growth,
    "start-up": scale.start_up,
    "mct": mct_against_cvxpy,
}
