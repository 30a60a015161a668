"""Finding a model: by its bundled name, or as a file."""

import os

from sixmascan.errors import ModelError
from sixmascan.model.base import Model
from sixmascan.model.file import MAX_BYTES, from_bytes
from sixmascan.terms import DEFAULT_MODEL, StrPath

FOLDER = os.path.join(os.path.dirname(__file__), "bundled")

VARIANT_ENCODINGS = ("onehot+eiip", "onehot+ncp", "onehot+enac", "onehot+eiip+ncp")
VARIANT_LEARNERS = ("svm", "lightgbm", "logistic")
BUNDLED = (
    *("plant", "rosaceae", "rice", "arabidopsis", "drosophila", "stackingcv", "i6ma-vote"),
    *(f"stackingcv-{x}-{learner}" for x in VARIANT_ENCODINGS for learner in VARIANT_LEARNERS),
)
_SAME_FILE = {"stackingcv": "stackingcv-onehot+eiip-svm"}


def model_path(model: StrPath) -> str:
    """The file behind a bundled name or a path. A bundled name wins: `./plant` is a file."""
    if isinstance(model, str) and model in BUNDLED:
        return os.path.join(FOLDER, _SAME_FILE.get(model, model) + ".model")
    return os.fspath(model)


def load_model(model: Model | StrPath = DEFAULT_MODEL) -> Model:
    """Load a bundled model by name, or a file that `sixmascan train` wrote, and check all of it."""
    if isinstance(model, Model):
        return model
    try:
        with open(model_path(model), "rb") as file:
            return from_bytes(file.read(MAX_BYTES + 1), os.path.basename(model))
    except OSError as error:
        raise ModelError(
            f"{model}: not a bundled model, nor a readable file ({error.strerror}); "
            "`sixmascan models` lists the bundled ones"
        ) from error
    except ModelError as error:
        raise ModelError(f"{model}: {error}") from error
