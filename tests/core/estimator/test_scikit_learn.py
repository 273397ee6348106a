import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import parametrize_with_checks

from patchface import FaceIdentifier
from patchface.errors import InputError
from tests.support.faces import generated_face

OWN_WORDS = "The input is refused, but not in scikit-learn's words or with its type of error."
DO_NOT_APPLY = {
    "check_complex_data": OWN_WORDS,
    "check_dtype_object": OWN_WORDS,
    "check_estimators_empty_data_messages": OWN_WORDS,
    "check_fit2d_predict1d": OWN_WORDS,
    "check_n_features_in_after_fitting": OWN_WORDS,
    "check_estimators_dtypes": "It holds a vector of zeros, which has no direction to match.",
    "check_supervised_y_2d": "A column of labels is taken, without scikit-learn's warning.",
}


@pytest.mark.filterwarnings("ignore:.*does not inherit")
@parametrize_with_checks(
    [FaceIdentifier("nn")], expected_failed_checks=lambda _: DO_NOT_APPLY, xfail_strict=True
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_a_search_reaches_the_methods_parameters():
    labels = np.repeat(["ada", "bo"], 4)
    faces = [generated_face(shot // 4, shot) for shot in range(8)]
    identifier = FaceIdentifier("lre", {"seed": 3}, input="crop")
    search = GridSearchCV(identifier, {"params__patches": [7, 20]}, cv=2, scoring="roc_auc")
    best = search.fit(faces, labels).best_estimator_
    assert search.best_score_ == 1
    assert best.model_.params.seed == best.get_params()["params__seed"] == 3
    assert best.model_.params.patches == search.best_params_["params__patches"]
    assert identifier.params == {"seed": 3}


def test_an_unknown_setting_is_refused():
    with pytest.raises(InputError, match="params__patches"):
        FaceIdentifier().set_params(patches=5)
