"""Finding a model: by its bundled name, or as a file."""

import os
import zlib
from functools import lru_cache

from sixmascan.errors import ModelError
from sixmascan.model.base import Model
from sixmascan.model.file import MAX_BYTES, from_bytes
from sixmascan.terms import DEFAULT_MODEL, StrPath

FOLDER = os.path.join(os.path.dirname(__file__), "bundled")

VARIANT_ENCODINGS = ("onehot+eiip", "onehot+ncp", "onehot+enac", "onehot+eiip+ncp")
VARIANT_LEARNERS = ("svm", "lightgbm", "logistic")
SPECIES_MODELS = (
    "plant",
    "arabidopsis",
    "rice",
    "rosaceae",
    "drosophila",
    "celegans",
    "yeast",
    "human",
    "tetrahymena",
)
PUBLISHED_MODELS = ("stackingcv", "i6ma-vote")
MAIN_MODELS = (*SPECIES_MODELS, *PUBLISHED_MODELS)
VARIANTS = tuple(f"stackingcv-{x}-{y}" for x in VARIANT_ENCODINGS for y in VARIANT_LEARNERS)
BUNDLED = (*MAIN_MODELS, *VARIANTS)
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
    path, name = model_path(model), os.path.basename(model)
    try:
        if not os.path.isfile(path):  # such as a pipe
            return _read(path, name)
        status = os.stat(path)
        return _read_once(path, name, (status.st_ino, status.st_size, status.st_ctime_ns))
    except OSError as error:
        raise ModelError(
            f"{model}: not a bundled model, nor a readable file ({error.strerror}); the bundled "
            f"ones are {', '.join(MAIN_MODELS)} and the variants of stackingcv"
        ) from error
    except ModelError as error:
        raise ModelError(f"{model}: {error}") from error


def _read(path: str, name: str) -> Model:
    with open(path, "rb") as file:
        if not file.peek(2).startswith(b"\x1f\x8b"):
            return from_bytes(file.read(MAX_BYTES + 1), name)
        import gzip

        try:
            return from_bytes(gzip.open(file).read(MAX_BYTES + 1), name)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise ModelError("the file is damaged or cut short; copy it again") from error


@lru_cache(maxsize=8)
def _read_once(path: str, name: str, _version: tuple[int, ...]) -> Model:
    """A program that scores one window at a time should not pay for the file at each call."""
    return _read(path, name)
