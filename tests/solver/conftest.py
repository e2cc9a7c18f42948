import pytest

from watersort.solver.hidden import openings, reveals


@pytest.fixture(scope="module")
def few_trials():
    """For tests of what is true of every choice of reveal, however poor."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reveals, "TRIAL_DIGS", 60)
        patch.setattr(openings, "TRIAL_POSITIONS", 100)
        patch.setattr(openings, "BEAM_WIDTH", 8)
        yield
