"""The best that we have."""

from active_vision import stages
from active_vision.cortex import foveal, local
from active_vision.cortex.region import FINEST, FOVEA, WAVELENGTHS
from active_vision.matching import confidence, nbnn
from active_vision.matching.evidence import Rule
from active_vision.pipeline import Refinement, Thresholds
from active_vision.profiles.profile import Profile, ladder
from active_vision.teaching.description import describe_object

SHORTLIST = Refinement(float(FOVEA), stages.shortlist)
TREES = ladder((*WAVELENGTHS, FINEST))
VOTE, PROPOSE, VERIFY, SETTLE = (
    Refinement(float(local.SPACING), each)
    for each in (stages.vote, stages.propose, stages.verify, stages.settle)
)
SEARCH = (  # under a budget, these leave time to verify the best peak
    VOTE._replace(reserve=(("accumulate", True), *["peak"] * 5, "align", "align")),
    PROPOSE._replace(reserve=("align", "align")),
    VERIFY,
)
SCAN = Refinement(local.SPACING / 2, stages.scan)

DEFAULT = Profile(
    name="default",
    look=lambda region: (foveal.describe(region, stage.scale) for stage in TREES),
    rule=Rule(leaves=4, vote=nbnn.local_vote, keep=nbnn.within_margin),
    classify=(SHORTLIST, *TREES, VOTE, SETTLE),
    anywhere=(SHORTLIST, *SEARCH, *TREES, SCAN),
    find=(*SEARCH, SCAN),
    judge=lambda _, proposal: confidence.fitted(proposal),
    thresholds=Thresholds(final=0.55, early=0.85, settled=0.98),
    tables=describe_object,
    constants=("projections", "embedding", "vocabulary", "figure"),
)
