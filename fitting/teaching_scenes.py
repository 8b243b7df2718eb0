"""Staged frames in which an object is shown to a robot, with the hints that it would have.

So that pasting is a poor cue, what must be ignored is pasted too: neighbours, furniture and hands.
Objects change colour, texture and rim, and are lit, blurred and compressed with the room.
"""

import cv2
import numpy as np
import pictures
import staging

from active_vision import images
from active_vision.attention.backdrop import off_backdrop
from active_vision.attention.foreground import THUMBNAIL, changes, thumbnail
from active_vision.attention.hints import Hints
from active_vision.attention.segmenter import MARGIN
from active_vision.geometry import Box

SIZES = (160, 120), (144, 120), (176, 100), (132, 132)


def cut_from_backdrop(path):
    """A photograph's subject as a 128×128 picture with opacity, if its backdrop is plain."""
    image = images.resized(pictures.read(path), 128, 128)
    mask = off_backdrop(image)
    whole = cv2.connectedComponents(mask)[0] == 2 and 0.12 < mask.mean() < 0.8
    return np.dstack([image, mask * 255]) if whole else None


def over(image, surface, opacity):
    """The image with a surface laid over it, where a uint8 opacity says."""
    share = opacity / np.float32(255)
    return cv2.blendLinear(surface, image, share, 1 - share)


class Stage:
    """Draws frames from these COIL objects and photographs."""

    def __init__(self, labels, photographs, random):
        self.random = random
        cuts = {path: cut_from_backdrop(path) for path in photographs}
        self.photographs = photographs
        self.cluttered = [path for path, cut in cuts.items() if cut is None]
        self.subjects = [cut for cut in cuts.values() if cut is not None]
        paths = [path for each in labels for path in staging.TAUGHT[each] + staging.HELD_BACK[each]]
        self.objects = [staging.cut_out(path) for path in paths]

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, options):
        return options[self.random.integers(len(options))]

    def photograph(self, size, least, most=1):
        """Part of a photograph. Most of one that is all subject would be an object, not a room."""
        share = self.random.uniform(least, most)
        image = pictures.read(self.pick(self.photographs if share < 0.7 else self.cluttered))
        part = np.int32(np.multiply(image.shape[1::-1], share))
        box = Box(*self.random.integers(0, image.shape[1::-1] - part + 1), *part)
        return images.resized(image[box.slices], *size)

    def paint(self, size):
        """One colour, or an even texture."""
        random = self.random
        grain = random.normal(0, 40 * random.random() ** 2, (*random.integers(2, 70, 2), 1))
        colour = random.uniform(10, 240) + random.normal(0, self.pick((8, 15, 50)), 3)
        return cv2.resize(np.uint8((colour + grain).clip(0, 255)), size)

    def room(self, size, hidden):
        """A background. A photograph's own subject is central only if it will be `hidden`."""
        if self.chance(0.2):
            return self.paint(size)
        if self.chance(0.3):
            shift = np.int32(self.random.uniform(0.3, 0.7, 2) * size)
            return np.roll(self.photograph(size, 0.7), shift, axis=(1, 0))
        image = self.photograph(size, 0.3, 1 if hidden else 0.55)
        if self.chance(0.25):  # a table, a door or a shelf
            corner = np.int32(self.random.uniform(0.2, 0.8, 2) * size)
            box = self.pick(
                [Box(0, corner[1], *size), Box(corner[0], 0, *size), Box(0, 0, *corner)]
            )
            other = self.paint(size) if self.chance(0.5) else self.photograph(size, 0.3)
            image[box.slices] = other[box.slices]
        if hidden and self.chance(0.15):  # something large behind the object, as its holder is
            centre = self.random.uniform((0.3, 0.6), (0.7, 0.9)) * size
            image = staging.paste(image, self.thing(), centre, self.random.uniform(1.2, 1.8))[0]
        return image

    def thing(self):
        """A 128×128 object with opacity: a real one, one with another surface, or a card."""
        random, kind = self.random, self.random.random()
        cut = self.pick(self.subjects if self.chance(0.35) else self.objects).copy()
        if kind < 0.22:  # what is printed on a card, a box or a book must not be taken for it
            width, height = random.permutation(
                [128, self.pick((128, random.integers(70, 128)))]
            ).tolist()
            face, cut[..., 3] = cut[Box.around(64, 64, width, height).slices], 0
            whole = images.resized(pictures.read(self.pick(self.photographs)), width, height)
            face[..., :3], face[..., 3] = whole, 255
        elif kind < 0.35:
            cut[..., :3] = self.photograph((128, 128), 0.2, 0.7)
        elif kind < 0.38:
            cut[..., :3] = self.paint((128, 128))
        if self.chance(0.7):
            cut[..., 3] = cv2.erode(cut[..., 3], np.ones((self.pick((3, 5, 7)),) * 2))
        if self.chance(0.25):  # a soft outline, as when it is out of focus or in shade
            cut[..., 3] = cv2.blur(cut[..., 3], (5, 5))
        tone = np.eye(4, 5)
        if self.chance(0.6):
            vivid = random.uniform(0.3, 1.1)
            tone[:3, :3] = vivid * np.eye(3)[random.permutation(3)] + (1 - vivid) / 3
            tone[:3, :3] *= random.uniform(0.6, 1.3)
            tone[:3, 4] = random.uniform(-10, 50)
        return cv2.transform(cut[:, ::-1] if self.chance(0.5) else cut, tone)

    def place(self, size, anywhere):
        """An object's centre, zoom and roll."""
        random = self.random
        height = random.uniform(0.15, 1) if self.chance(0.55) else random.uniform(0.45, 0.75)
        reach = np.multiply((0.24, 0.18), min(1, 0.45 + height, 2.1 - 2 * height))
        if anywhere:
            height = random.uniform(0.18, 0.75)
            reach = 0.55 - height / 2
        roll = random.uniform(-180, 180) if self.chance(0.1) else random.normal(0, 6)
        return size * (0.5 + random.uniform(-1, 1, 2) * reach), height * size[1] / 128, roll

    def beside(self, image, centre, zoom, least):
        """The image with another object, at least this many of the first one's widths away."""
        random = self.random
        other, angle = zoom * random.uniform(0.6, 1.3), random.normal(self.pick((0, np.pi)), 0.7)
        way = np.array([np.cos(angle), np.sin(angle)])
        offset = way / abs(way).max() * 64 * (zoom + other) * random.uniform(least, least + 0.5)
        return staging.paste(image, self.thing(), centre + offset, other, random.normal(0, 6))[0]

    def hand(self, centre, zoom, size):
        """A hand that holds an object at a point: its colours, and masks of it and its fingers."""
        random = self.random
        angle = random.normal(np.pi / 2, 0.9) if self.chance(0.5) else random.uniform(0, 7)
        way = np.array([np.cos(angle), np.sin(angle)])
        limb, fingers, sleeve = np.zeros((3, *size[::-1]), np.uint8)
        palm, width = centre + way * random.uniform(45, 85) * zoom, random.uniform(30, 65) * zoom

        def draw(mask, start, end, thickness):
            cv2.line(mask, np.int32(start), np.int32(end), 255, int(thickness) + 1, cv2.LINE_AA)

        draw(limb, palm, palm + way * 25 * zoom, 1.3 * width)
        reach = way + random.normal(0, 0.4, 2)
        draw(limb, palm, palm + 400 * reach, width)
        draw(sleeve, palm + random.uniform(90, 400) * zoom * reach, palm + 400 * reach, 1.3 * width)
        for _ in range(random.integers(4)):
            draw(fingers, palm, centre + (30 * way + random.normal(0, 22, 2)) * zoom, width / 3.5)
        skin = np.array([0.55, 0.7, 1]) ** random.uniform(0.4, 1.4) * random.uniform(70, 240)
        shading = cv2.transform(self.photograph(size, 0.1, 0.2), np.full((3, 3), 0.1))
        surface = cv2.add(shading, (*skin - 35, 0))
        return np.where(sleeve[..., None], self.paint(size), surface), limb | sleeve, fingers

    def hold(self, room, cut, pose, in_hand):
        """The room with an object, perhaps in a hand or with a shadow, and the object's mask."""
        random, (centre, zoom, roll) = self.random, pose
        if self.chance(0.2):
            shadow = np.uint8(cv2.blur(cut, (15, 15)) * [0, 0, 0, random.uniform(0.2, 0.6)])
            offset = random.normal(0, 8 * zoom, 2)
            room = staging.paste(room, shadow, centre + offset, zoom, roll)[0]
        if not in_hand:
            return staging.paste(room, cut, *pose)
        surface, limb, fingers = self.hand(centre, zoom, room.shape[1::-1])
        image, mask = staging.paste(over(room, surface, limb), cut, *pose)
        return over(image, surface, fingers), mask & (fingers < 128)

    def camera(self, image):
        random = self.random
        image = cv2.GaussianBlur(image, (0, 0), random.uniform(0.1, 0.8))
        if self.chance(0.5):
            image = cv2.transform(
                image, np.diag(random.uniform(0.5, 1.2) * random.normal(1, 0.1, 3))
            )
        if self.chance(0.4):
            quality = cv2.IMWRITE_JPEG_QUALITY, int(random.integers(70, 96))
            image = cv2.imdecode(cv2.imencode(".jpg", image, quality)[1], cv2.IMREAD_COLOR)
        return images.grey(image) if self.chance(0.12) else image

    def moved(self, room, image, zoom):
        """Other frames of a film, in which whatever is not the room is somewhere else."""
        random, size = self.random, room.shape[1::-1]
        layers = np.dstack([image, np.uint8(255) * (image != room).any(axis=2)])
        way, pace = random.normal(0, 1, 2), random.uniform(3, 30) * zoom
        for step in range(1, random.integers(2, 7)):
            warp = np.column_stack([np.eye(2), pace * (step * way + random.normal(0, 0.5, 2))])
            there = cv2.warpAffine(layers, warp, size, borderMode=cv2.BORDER_REPLICATE)
            yield over(room, there[..., :3].copy(), there[..., 3])

    def before(self, room, pose):
        """Frames of the room when it was empty, or other objects were shown."""
        for _ in range(self.random.integers(1, 4)):
            there = pose if self.chance(0.4) else self.place(room.shape[1::-1], False)
            yield room if self.chance(0.4) else staging.paste(room, self.thing(), *there)[0]

    def changes(self, image, others, pose):
        """The foreground, when other things, the camera and the light may have changed too."""
        random, thumbnails = self.random, []
        restless, shaky = self.chance(0.2), self.chance(0.2)
        for other in others:
            other = self.beside(other, *pose[:2], 0.8) if restless else other
            if shaky:
                shifted = np.roll(other, random.integers(-3, 4, 2), axis=(0, 1))
                other = cv2.convertScaleAbs(shifted, alpha=random.normal(1, 0.04))
            thumbnails.append(thumbnail(other))
        return changes(thumbnail(image), thumbnails)

    def depth(self, empty, image):
        """The foreground as a depth camera gives it: with holes, and things that are not it."""

        def blotches(share):
            coarse = self.random.normal(size=self.random.integers(4, 30, 2))
            noise = cv2.resize(coarse, THUMBNAIL, interpolation=cv2.INTER_CUBIC)
            return noise > np.quantile(noise, 1 - share * self.random.random() ** 2)

        near = cv2.resize(np.uint8((image != empty).any(axis=2)), THUMBNAIL)
        near = np.roll(near, self.random.integers(-1, 2, 2), axis=(0, 1)) | blotches(0.25)
        return np.float32(np.where(blotches(0.1), -1, 2.0 * near - 1) * ~blotches(0.7))

    def unpasted(self, size):
        """A real object before its own backdrop, with its own outline and shadow."""
        cut = self.pick(self.subjects if self.chance(0.65) else self.objects)
        sides = np.multiply(size, self.random.uniform(0.5, 1.1, 2) ** 0.5 * self.pick((1, 1, 0.6)))
        warp = np.column_stack(
            [np.diag(sides / 128), (size - sides) * self.random.uniform(0.3, 0.7, 2)]
        )
        image = cv2.warpAffine(cut[..., :3], warp, size, borderMode=cv2.BORDER_REPLICATE)
        if self.chance(0.6):  # white paper would be too easy
            image = cv2.addWeighted(image, self.random.uniform(0.5, 0.8), self.paint(size), 0.3, 0)
        return image, Hints(), cv2.warpAffine(cut[..., 3], warp, size) // 128

    def pasted(self, size, clicked):
        """A room with or without an object, its hints, and the object's mask."""
        random, shown, kind = self.random, self.chance(0.88), self.random.random()
        pose = centre, zoom, _ = self.place(size, clicked)
        if (moving := kind < 0.2) and self.chance(0.6):
            pose = centre, zoom, _ = centre, random.uniform(0.13, 0.45) * size[1] / 128, pose[2]
        room = empty = self.room(size, shown and not clicked and zoom > 0.45)
        if clicked or self.chance(0.25):
            spacing = (zoom, 0.55) if clicked and shown else (max(zoom, 0.5), 0.9)
            for _ in range(random.integers(1, 4)):
                room = self.beside(room, centre, *spacing)
        image, mask = room, np.zeros(size[::-1], np.uint8)
        if shown:
            image, mask = self.hold(room, self.thing(), pose, self.chance(0.8 if moving else 0.2))
        foreground = None
        if kind < 0.38:
            others = self.moved(room, image, zoom) if moving else self.before(room, pose)
            foreground = self.changes(image, [image] * 2 if kind > 0.32 else others, pose)
        elif kind < 0.48:
            foreground = self.depth(empty, image)
        if not clicked:
            return image, Hints(foreground=foreground), mask
        point = self.pick(np.argwhere(mask)[:, ::-1] if mask.any() else centre[None])
        point = point + 0.5 + (centre - point) * 0.4 * random.random() ** 2
        return image, Hints(tuple(point), foreground=foreground), mask

    def frame(self):
        """An image, a window on it, its hints, and the object's mask: empty if none is shown."""
        random, size = self.random, self.pick(SIZES)
        whole, boxed = Box(0, 0, *size), self.chance(0.25)
        image, hints, mask = (
            self.unpasted(size)
            if self.chance(0.1)
            else self.pasted(size, self.chance(0.6 if boxed else 0.22))
        )
        box, window = Box(*cv2.boundingRect(mask)), whole
        if min(box[2:]) >= 12 and boxed:
            sides = box[2:] * random.uniform(0.95, self.pick((1.05, 1.25)), 2)
            box = Box.around(*box.centre + random.normal(0, 0.02, 2) * sides, *sides)
            window, hints = box.grown(MARGIN), Hints(box=box.intersection(whole))
        elif min(box[2:]) >= 12 and self.chance(0.15):  # a second look
            sides = np.maximum(box[2:], box.size) * random.uniform(1.1, 2.2, 2)
            window = Box.around(*box.centre + random.normal(0, 0.06, 2) * sides, *sides)
        return self.camera(image), window.intersection(whole), hints, mask
