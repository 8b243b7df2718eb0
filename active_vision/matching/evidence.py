"""The evidence for each class in one region: a global descriptor, then the class trees."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from active_vision import constants
from active_vision.cortex import outline
from active_vision.cortex.colours import CENTRE, LIGHTS, Colours
from active_vision.cortex.projection import UNIT
from active_vision.cortex.region import Region
from active_vision.images import Array
from active_vision.memory import ranges
from active_vision.memory.classes import Classes

# Log odds for a unit of log colour distance: many for a class whose own views agree in colour, as a
# particular object's do, and few for one whose views spread widely, as a category's do.
SPREADS, COLOUR_GAINS = (0.33, 0.45), (7.0, 0.7)
PAR = 1.15  # times the least colour distance: there, colour speaks neither for nor against a class
TONE_GAIN, TONE_NEAR = 0.5, 0.1  # without colour, tones count only where they match this well
OTHER_LIGHT = np.array([0.0] + [0.05] * (len(LIGHTS) - 1))  # distance added for each light


class Rule(NamedTuple):
    """How a profile turns descriptors into scores."""

    leaves: int  # of a tree, searched for each descriptor
    vote: Callable[[Array, Array], Array]  # (distances, class sizes) -> scores to add, from 0 up
    keep: Callable[[Evidence], int]  # how many of the leading classes stay
    fusion: Array | None = None  # other weights for `Evidence.fuse` than the shipped ones


class Evidence:
    """Scores in log odds. Arrays have one entry for each class of the memory."""

    def __init__(self, classes: Classes, rule: Rule, allowed: Array) -> None:
        self.classes, self._rule = classes, rule
        self.order = allowed.copy()  # best first
        self.left = len(allowed)  # so many at the head of `order` are still in the running
        self.scores = np.zeros(len(classes))
        self.totals = np.zeros(len(classes))  # squared distances, summed over descriptors
        self._unlikeness = np.zeros(len(classes))  # their logs, summed likewise
        self._matched = np.zeros(len(classes))  # how many descriptors that is
        self._global: dict[int, list[float]] = {}
        self.fused: Array | None = (
            None  # once a network has run: the cues (5, classes) of the scores
        )
        self.from_votes = np.zeros(len(classes))  # the part of those scores that votes gave
        self._colours: Colours | None = None
        self.stages = 0
        self.blank = True  # nothing has been seen that could tell classes apart

    def shortlist(self, region: Region, weights: Array = CENTRE) -> None:
        """Compare the region's global descriptor, its outline and colours, with every class."""
        indices = self.classes.indices
        self._outline, self._colours = outline.signature(region)[0], Colours.of(region, weights)
        self._outlines = indices["outline"].distances(self._outline)
        self._hues = np.full(len(self.scores), -1.0)  # negative where either side is grey
        if self._colours.present:
            self._hues = indices["colour"].distances(self._colours.signature, OTHER_LIGHT)
            known = self._hues > 0  # a class that was taught in grey may be of any colour
            distances = np.where(known, self._hues, self._hues[known].min(initial=0.5))
            gains = np.interp(self.classes.spreads, SPREADS, COLOUR_GAINS)
            likeness = gains * np.log(PAR * distances[self.order].min() / distances)
        else:
            distances = ranges.outside(self.classes.tones, self._colours.tones[0]).sum(axis=1)
            likeness = TONE_GAIN * np.log1p((TONE_NEAR / (distances + 2 * ranges.NOISE)) ** 2)
        self.scores += likeness - self._outlines
        self.blank = outline.is_blank(region)
        self._rank()

    def match(self, descriptors: Array) -> None:
        """Look up descriptors (n, d) in the tree of each class that is left."""
        if len(descriptors):
            left, models, leaves = self.order[: self.left], self.classes.models, self._rule.leaves
            nearest = [models[k].tree.nearest(descriptors, leaves) for k in left.tolist()]
            distances = np.array(nearest) / UNIT**2
            self.scores[left] += self._rule.vote(distances, self.classes.sizes[left])
            self.totals[left] += distances.sum(axis=1)
            self._unlikeness[left] += np.log(distances + 0.1).sum(axis=1)
            self._matched[left] += len(descriptors)
            self.blank = False
        self._rank()

    def narrow(self, k: int, rivals: int) -> None:
        """Keep class k and the best few others, whatever comes."""
        self.order = np.append(k, self.order[self.order != k][:rivals])
        self.left = len(self.order)

    def fuse(self, distances: Array, votes: Array) -> None:
        """Take in a network's distance to each class. Every one is back in the running.

        The cues are how far a class trailed, its two `votes`, and its distances in the network
        before and in this one. `fitting/fusion.py` weighs them.
        """
        weights = (
            constants.load("fusion")["fusion"] if self._rule.fusion is None else self._rule.fusion
        )
        if self.fused is None:
            behind = np.log1p(np.abs(self.scores[self.order].max() - self.scores))
            weights, before = weights[0], np.zeros(len(distances))
        else:
            weights, (behind, *_, before) = weights[1], self.fused
        self.fused = np.vstack([behind, votes, before, np.log(distances)])
        self.scores = weights @ self.fused
        self.from_votes = weights[1:3] @ votes
        self.order = self.order[np.argsort(-self.scores[self.order], kind="stable")]
        self.left = len(self.order)

    def _rank(self) -> None:
        left = self.order[: self.left]
        left[:] = left[np.argsort(-self.scores[left], kind="stable")]
        self.left = min(self.left, self._rule.keep(self))
        self.stages += 1

    def nearest_view(self, k: int) -> int:
        """The place in class k of the view whose outline is most like the region's."""
        outlines = self.classes.models[k].signatures["outline"][:-1]
        return int(np.argmax(outlines @ self._outline.astype(np.float32)))

    def odds(self, most: int) -> Array:
        """The first classes' odds against the leader."""
        return np.asarray(np.exp(self.scores[self.order[:most]] - self.scores[self.order[0]]))

    def cues(self, k: int) -> list[float]:
        """How near class k is, and how far ahead.

        Nearness tells known from unknown even with one class. How near is near enough depends on
        how much the class's own views vary.
        """
        if self._colours is None:
            return []
        if k not in self._global:
            model = self.classes.models[k]
            off_blend = ranges.off_blend(model.signatures["outline"], self._outline) + 0.005
            coloured = float(self._hues[k] > 0)
            outside = model.ranges.measures(self._colours)
            logs = [math.log(each) for each in (self._outlines[k], off_blend, abs(self._hues[k]))]
            self._global[k] = [coloured, *logs, *outside, *(coloured * each for each in outside)]
        rivals = [other for other in self.order[:2].tolist() if other != k]
        lead = self.scores[k] - self.scores[rivals[0]] if rivals else 0.0
        matched = self._matched[k]
        shape = self._unlikeness[k] / (matched + 5)
        return [*self._global[k], signed_log(lead), shape, math.log1p(matched)]


def signed_log(value: float) -> float:
    return math.copysign(math.log1p(abs(value)), value)
