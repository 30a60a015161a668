import pytest
from hypothesis import HealthCheck, settings

from helpers import random_model
from sixmascan.jit.backend import usable_cpus
from sixmascan.model.file import to_bytes

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(params=usable_cpus())
def cpu(request, monkeypatch):
    """Runs a test once on each CPU path that this machine has."""
    monkeypatch.setenv("SIXMASCAN_CPU", request.param)
    return request.param


@pytest.fixture(scope="session")
def small_model(tmp_path_factory):
    """The path of a model that loads quickly and calls a good share of any genome."""
    path = tmp_path_factory.mktemp("model") / "small.model"
    path.write_bytes(to_bytes(random_model()))
    return path


@pytest.fixture(scope="module")
def short_lessons():
    """Networks learn a planted motif in a fraction of the steps that real sites need."""
    from sixmascan.training import teacher

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(teacher, "_FEWEST_STEPS", 80)
        patch.setattr(teacher, "_EPOCHS", 0)
        yield
