import pytest

from tonguelab.analysis.analyzer import Analyzer
from tonguelab.sample import render_tongue


@pytest.fixture(scope="package")
def rendered():
    return render_tongue(1, cracks=True)


@pytest.fixture(scope="package")
def analyzer():
    return Analyzer()


@pytest.fixture(scope="package")
def analysis(analyzer, rendered):
    return analyzer(rendered.rgb)
