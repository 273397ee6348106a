"""Every speed case by name. Cases of one run share the models that they set up."""

from benchmarks.speed import clips, crops, enrolling, load, mct, photos, scale

USUAL = {
    "photo": photos.small_photos,
    "frame": photos.video_frames,
    "group": photos.groups,
    "large-photo": photos.large_photos,
    "clip": clips.clips,
    "clients": load.many_clients,
    "enrol": enrolling.enrol_and_train,
}
CASES = USUAL | {
    "during-training": load.during_training,
    "crops": crops.ensemble_on_crops,
    "lre-train": crops.lre_training,
    "lre-identify": crops.lre_in_process,
    "lre-http": crops.lre_over_http,
    "mct": mct.mct_against_cvxpy,
    "people": scale.many_people,
    "galleries": scale.many_galleries,
    "start-up": scale.start_up,
}
