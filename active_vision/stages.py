"""The stages of the pipeline: generators that name their next short step, and then take it.

The periphery proposes: local descriptors of the shrunken frame vote for poses. The fovea decides:
a saccade samples each likely place from the image's own pixels, and the class's tree judges it.
"""

from __future__ import annotations

import bisect
import itertools
import math
from collections.abc import Hashable, Iterator
from concurrent import futures

import cv2
import numpy as np

from active_vision import images
from active_vision.attention import salience
from active_vision.cortex import Features, colours, features, foveal
from active_vision.cortex.region import WAVELENGTHS, Region
from active_vision.geometry import SMALLEST_SIDE, Box
from active_vision.images import Array
from active_vision.matching import dense, verification
from active_vision.matching.confidence import SAME_PLACE, Proposal
from active_vision.matching.evidence import Evidence, signed_log
from active_vision.matching.hough import Peak
from active_vision.matching.query import Query
from active_vision.networks.network import Network

Steps = Iterator[Hashable]

BATCH = 300  # descriptors that are looked up in one step
REGION_SIDES = (128, 320)  # pixels: the size of a region that an object fills is brought within
LEAST_FILL = 0.2  # the overlap with such a region of an object that counts as filling it
MOST_PEAKS = 300
FAINT, HOPELESS, DOUBTFUL, SURE, CERTAIN = 0.01, 0.04, 0.5, 0.97, 0.99  # chances
MOST_MISSES = 6  # saccades that find nothing, which end a round
MOST_LISTED = 30  # peaks of a frame that come to nothing: a small object's ranks low
VIEWS_TRIED, RIVALS, FINALISTS = 2, 2, 2
PATCH = 100  # pixels a side, of what a saccade takes in
SACCADE_WAVELENGTHS = WAVELENGTHS[1:3]
TILE, TILE_MARGIN = 320, 16  # pixels, at the resolution that a tile is searched at
FINEST_SIDE = 2560  # pixels: the longer side that a large image is searched at in the end
PAUSE = 0.0005  # seconds between chances for other work, while a network runs


def shortlist(query: Query) -> Steps:
    """Rank every class by the region's global descriptor."""
    yield "shortlist", query.evidence.left.bit_length()
    query.evidence.shortlist(query.region)
    query.update(*query.seed(1))


def nbnn(query: Query) -> Steps:
    """Look up the region's next batch of descriptors in the trees of the classes that are left."""
    yield "nbnn", query.evidence.stages, query.evidence.left.bit_length()
    query.evidence.match(next(query.batches))
    query.update(*query.seed(1))


def vote(query: Query) -> Steps:
    """Look up local descriptors in the index across classes. Each match votes for a pose."""
    given = query.features if query.anywhere and query.features else features.NO_FEATURES
    given = given[np.isin(given.sources, [source.number for source in query.sources])]
    yield from _cast(query, given)
    side: float = features.working_side(query.image)
    if not query.anywhere:
        side = np.clip(query.box.size, *REGION_SIDES) * max(query.box[2:]) / query.box.size
    pyramids = {
        source.number: features.octaves(query.region.image, side, source)
        for source in query.sources
        if source.number not in given.sources
    }
    for octave in range(features.OCTAVES if pyramids else 0):
        found = []
        for number, pyramid in pyramids.items():
            yield "features", number, octave, int(side).bit_length()
            found.append(next(pyramid, features.NO_FEATURES))
        yield from _cast(query, Features.joined(found).scaled(1, query.box[:2]))


def propose(query: Query) -> Steps:
    """List the peaks of a frame's votes."""
    return _list_peaks(query, query.box, MOST_LISTED)


def verify(query: Query) -> Steps:
    """Saccade to the likely peaks of a frame."""
    return _saccades(query, MOST_MISSES)


def settle(query: Query) -> Steps:
    """Look closely for a region's finalists: the leaders by its own evidence, and by the votes."""
    yield from _list_peaks(query, query.box, 3 * FINALISTS)
    query.totals = query.votes.totals(len(query.classes))
    leaders = query.evidence.order[:FINALISTS].tolist()
    peaks = {each.k: each for each in reversed(query.peaks)}
    likeliest = [each.k for each in query.peaks[:FINALISTS] if each.chance > HOPELESS]
    query.proposals = [peaks[k] for k in dict.fromkeys(leaders + likeliest) if k in peaks]
    query.update(*query.seed(FINALISTS))
    for proposal in [each for each in query.proposals if each.chance > HOPELESS]:
        yield from _saccade(query, proposal)


def scan(query: Query) -> Steps:
    """Search what the shrunken frame was too coarse to show, in tiles, the most salient first."""
    longest, side = max(query.image.shape[:2]), 2 * features.LONGEST_SIDE
    while side <= min(1.1 * longest, FINEST_SIDE):
        yield "salience"
        zoom = side / longest
        for tile in _tiles(query, math.ceil(TILE / zoom)):
            yield "tile", len(query.sources)
            around = tile.grown(1 + 2 * TILE_MARGIN / TILE).intersection(query.box)
            level = images.zoomed(query.image[around.slices], zoom)
            found = Features.joined([source.keypoints(level) for source in query.sources])
            found = found.scaled(1 / zoom, around[:2])
            own = (abs(found.points - tile.centre) <= np.divide(tile[2:], 2)).all(axis=1)
            yield from _cast(query, found[own])
            yield from _list_peaks(query, tile.grown(1.3), most_misses=3)
            yield from _saccades(query, most_misses=1)
        side *= 2


def consult(query: Query, network: Network, earlier: int) -> Steps:
    """Add a network's opinion of each doubtful box, after that of so many `earlier` networks.

    It runs on a thread of its own, so that a node can serve other calls and this one can give up.
    """
    doubtful = [p.box for p in query.proposals if HOPELESS < p.confidence < SURE]
    for box in dict.fromkeys(doubtful if query.anywhere else [query.box]):
        network.seconds *= 0.999  # or one slow run would rule it out for ever
        yield network.seconds
        work = network.worker.submit(network.signature, query.image[box.slices])
        while not futures.wait([work], PAUSE).done:
            yield "wait"
        distances = query.classes.indices[network.fingerprint].distances(work.result())
        if box == query.box and query.evidence.stages:
            query.fuse(distances)
            query.seed(FINALISTS)
        judged = [each for each in query.proposals if each.box == box]
        for each in judged:
            own, rivals = distances[each.k], distances[query.allowed[query.allowed != each.k]]
            each.cues["network"] = [math.log(own), math.log(rivals.min(initial=1) / own), earlier]
        query.update(*judged)


def _cast(query: Query, found: Features) -> Steps:
    """Each batch is an even sample of the descriptors, so that any number of them will serve."""
    query.extracted += len(found)
    batches = []
    for source in query.sources:
        own = np.flatnonzero(found.sources == source.number)
        order = own[np.argsort(np.arange(len(own)) % 16, kind="stable")]
        batches += [(k / len(own), order[k : k + BATCH]) for k in range(0, len(own), BATCH)]
    for _, chosen in sorted(batches, key=lambda batch: batch[0]):
        yield "lookup"
        batch = found[chosen]
        query.votes.add(batch, query.match(batch.descriptors, batch.sources[0]))
        query.looked_up += len(batch)


def _list_peaks(query: Query, window: Box, most_misses: int) -> Steps:
    yield "accumulate", query.anywhere
    query.peaks, misses = [], 0
    for count, peak in enumerate(query.votes.peaks(window), 1):
        again = not query.anywhere and any(each.k == peak.k for each in query.peaks)
        proposal = None if again else _proposal_at(query, peak)
        misses += proposal is None or proposal.chance < DOUBTFUL
        if proposal:
            bisect.insort(query.peaks, proposal, key=lambda each: -each.chance)
            query.revision += 1
        if misses == most_misses or count == MOST_PEAKS:
            query.exhaustive &= count < MOST_PEAKS
            break
        yield "peak"


def _proposal_at(query: Query, peak: Peak) -> Proposal | None:
    box = query.classes.models[peak.k].views[peak.view].box(peak.warp)
    box = box.intersection(Box.whole(query.image.shape))
    fill = box.overlap(query.box)
    if min(box[2:]) < SMALLEST_SIDE or not (query.anywhere or fill > LEAST_FILL):
        return None
    proposal = query.propose(peak.k, box if query.anywhere else query.box)
    size, sampled = math.hypot(*peak.warp[:, 0]), query.looked_up / query.extracted
    proposal.peak, proposal.view = peak, peak.view
    proposal.cues["peak"] = [
        math.log(peak.strength / sampled + 0.05),
        signed_log(peak.lead / sampled),
        peak.lead / (peak.strength + 0.2),
        math.log(peak.votes.shape[1] / sampled),
        math.log(min(max(size / max(query.box[2:]), 0.05), 1)),
        max(peak.warp[0, 0] / size, 0.5),  # how upright it is
        query.anywhere,
        0 if query.anywhere else fill,
    ]
    if len(query.sources) > 1:
        shares = [peak.share(source.number) / sampled for source in query.sources]
        proposal.cues["maps peak"] = [signed_log(10 * each) for share in shares for each in share]
    query.assess(proposal)
    return proposal


def _saccades(query: Query, most_misses: int) -> Steps:
    for proposal in query.peaks:
        near = query.at is None or proposal.box.grown(1.3).holds(query.at)
        least = FAINT if len(query.proposals) < FINALISTS else HOPELESS  # as in a dark room
        if most_misses and near and proposal.chance >= least and _is_new(query, proposal):
            yield from _saccade(query, proposal)
            most_misses -= proposal.chance < DOUBTFUL


def _is_new(query: Query, proposal: Proposal) -> bool:
    """False if a look at that place, with many more votes, tried its class or left no doubt."""
    assert proposal.peak
    return not any(
        other.peak
        and other.box.overlap(proposal.box) > SAME_PLACE
        and (
            other.peak.strength > 0.7 * proposal.peak.strength or other.chance > SURE
            if other.k == proposal.k
            else other.peak.strength > 2 * proposal.peak.strength and other.chance > SURE
        )
        for other in query.proposals
    )


def _saccade(query: Query, proposal: Proposal) -> Steps:
    """Align the likeliest views with the image, then classify the aligned patch."""
    yield "align"
    model = proposal.model
    grey = not (len(model.signatures["colour"]) and colours.has_colour(_thumbnail(query, proposal)))
    guesses = [*proposal.peak.poses(VIEWS_TRIED)] if proposal.peak else []
    guesses += [] if query.anywhere else [_filling(query, proposal)]
    proposal.view, warp, cues, _ = verification.align(query.image, model.views, guesses, grey=grey)
    view = model.views[proposal.view]
    whole = view.box(warp)
    box = whole.intersection(Box.whole(query.image.shape))
    if min(box[2:]) < SMALLEST_SIDE:
        return
    proposal.box = box if query.anywhere else query.box
    proposal.cues["alignment"] = [*cues, box.area / whole.area, box.overlap(proposal.box)]
    if proposal not in query.proposals:
        query.proposals.append(proposal)
    query.update(proposal)
    if proposal.chance < CERTAIN and (proposal.chance > HOPELESS or proposal is query.proposals[0]):
        yield "grids", len(query.sources)
        _compare_grids(query, proposal, warp)
    if HOPELESS < proposal.chance < SURE:
        yield "fovea"
        patch = Region(view.patch(query.image, warp, PATCH))
        evidence = Evidence(query.classes, query.rule, query.allowed)
        evidence.shortlist(patch, colours.CENTRE * (view.cover / np.float32(255)))
        evidence.narrow(proposal.k, RIVALS)
        for wavelength in SACCADE_WAVELENGTHS:
            evidence.match(foveal.describe(patch, wavelength))
        proposal.cues["fovea"] = evidence.cues(proposal.k)
        query.update(proposal)


def _compare_grids(query: Query, proposal: Proposal, warp: Array) -> None:
    grids = [proposal.model.grids[source.number][proposal.view] for source in query.sources]
    patch, points = dense.patch(query.image, warp, grids[0][:, -2:])  # all have the same cells
    for source, grid in zip(query.sources, grids, strict=True):
        seen = source.upright(patch, points)
        cues = dense.likeness(grid, seen)
        if source is features.V1:  # an object that is enlarged to the grid looks blurred
            cues.append(math.log(np.clip(math.hypot(*warp[:, 0]), 16, 128)))
        else:  # V1's index is of steered descriptors, which these are not
            cues += dense.leads(grid, query.match(seen, source.number), proposal.k)
        proposal.cues[f"{features.SOURCES[source.number]} grid"] = cues
    query.update(proposal)


def _thumbnail(query: Query, proposal: Proposal) -> Array:
    return images.bgr(cv2.resize(query.image[proposal.box.slices], (16, 16)))


def _filling(query: Query, proposal: Proposal) -> tuple[int, Array]:
    """The view with the nearest outline, stretched over the region."""
    place = query.evidence.nearest_view(proposal.k)
    return place, proposal.model.views[place].filling(query.box)


def _tiles(query: Query, side: int) -> list[Box]:
    """Squares that cover the image, by the salience of what has not been recognised in them."""
    salient = salience(images.capped(query.image, 320)[0])
    shrink = salient.shape[1] / query.box.width
    for found in query.proposals:
        salient[found.box.scaled(shrink).slices] *= 1 - found.confidence
    corners = itertools.product(range(0, query.box.width, side), range(0, query.box.height, side))
    tiles = [Box(x, y, side, side) for x, y in corners]
    near = [tile for tile in tiles if query.at is None or tile.grown(1.5).holds(query.at)]
    return sorted(near, key=lambda tile: -salient[tile.scaled(shrink).slices].sum())
