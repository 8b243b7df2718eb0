"""What a robot might be taught and then shown, staged from `train` rows alone.

A world is a set of objects, and a function that stages one of them: its lessons, and a way to draw
new views of it. An episode teaches some of a world's objects and asks about all of them.
"""

import functools
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
import pictures
import staging

from active_vision.datasets.conditions import CONDITIONS
from active_vision.geometry import Box
from active_vision.profiles.profile import Profile

random = np.random.default_rng(0)
Profile.describe = functools.lru_cache(4000)(Profile.describe)  # episodes share most of their views

MOST_TURN = 25  # degrees either way from a taught side, that are simulated
FAR_ARC = 20  # degrees of a turn that the photograph of an untaught side stands for
ANOTHER_DAY = 0.07  # of new views: in other light, or rolled, shifted or blurred
SIX, FOUR = staging.sides(pictures.train("coil100-6")), staging.TAUGHT
SIDES = {label: sorted({*SIX[label], *FOUR[label]}) for label in staging.LABELS}


class World(NamedTuple):
    labels: list
    stage: Callable  # label -> ((picture, box) pairs, a function that draws a new view)
    sizes: list  # how many classes each episode teaches
    stranger: Callable | None = None  # label -> a view of it when untaught, if not a new view
    decoy: Callable | None = None  # a taught object's new view -> something else that is like it


def photographs(paths):
    return [(pictures.read(path), None) for path in paths]


def jiggled(image):
    """The same side of an object, from a camera that has moved a little."""
    height, width = image.shape[:2]
    roll, zoom = random.normal(0, 3), random.normal(1, 0.03)
    warp = cv2.getRotationMatrix2D((width / 2, height / 2), roll, zoom)
    warp[:, 2] += random.normal(0, 0.015 * width, 2)
    return cv2.warpAffine(image, warp, (width, height), borderMode=cv2.BORDER_REPLICATE)


def relit(image):
    """With the exposure and the white balance a little off, and the sensor's noise."""
    gains = np.exp(random.normal(0, 0.2) + random.normal(0, 0.05, 3))
    return np.uint8(np.clip(image * gains + random.normal(0, 2, image.shape), 0, 255))


def on_some_day(image):
    if random.random() > ANOTHER_DAY:
        return image
    return random.choice([*CONDITIONS.values(), *[relit] * 7])(jiggled(image))


def turned(paths):
    """One of these sides, cut out, after a simulated turn."""
    cut = staging.cut_out(random.choice(paths))
    return staging.turned(cut, random.uniform(-MOST_TURN, MOST_TURN))


def near_side(paths):
    """The same on the turntable."""
    path = random.choice(paths)
    cut = turned([path])
    image = np.where(cut[..., 3:] > 128, cut[..., :3], pictures.read(path))
    return jiggled(image) if random.random() < 0.5 else image


def far_side(taught, sides):
    """Now and then a photograph 30 degrees from these sides, as often as it would be in view."""
    angle = {path: int(path[-7:-4]) for path in sides}
    far = [path for path in sides if min(abs(angle[path] - angle[t]) for t in taught) == 30]
    arcs = FAR_ARC * len(far), 2 * MOST_TURN * len(taught)
    return random.choice(far) if random.uniform(0, sum(arcs)) < arcs[0] else None


def turntable(label, taught):
    def new_view():
        far = far_side(taught, SIDES[label])
        return on_some_day(pictures.read(far) if far else near_side(taught))

    return photographs(taught), new_view


def photographed_side(label):
    return on_some_day(pictures.read(random.choice(SIDES[label])))


def some_sides(label, most, more=(0, 0, 3, 12)):
    """Sides to teach, and how many more pictures of them, as watching would take."""
    taught = random.choice(SIDES[label], random.integers(most) + 1, replace=False)
    return list(taught), random.choice(more)


def cuts(taught, more):
    return [*map(staging.cut_out, taught), *(turned(taught) for _ in range(more))]


def new_cut(label, taught):
    """A side that was not taught, cut out."""
    far = far_side(taught, SIDES[label])
    return staging.cut_out(far) if far else turned(taught)


def in_part(label):
    taught, more = some_sides(label, 3)
    lessons, new_view = turntable(label, taught)
    return lessons + [(near_side(taught), None) for _ in range(more)], new_view


def twin(image):
    """The same colours in another pattern, as on two packets of one brand."""
    return np.roll(np.rot90(image, random.integers(1, 4)), random.integers(25, 100), axis=1).copy()


def left_behind(_, rooms):
    """A room that objects were taught in, or a part of it, with nothing in front."""
    room = pictures.read(random.choice(rooms))
    whole = Box.whole(room.shape)
    part = Box.around(*random.uniform(0.3, 0.7, 2) * whole[2:], *whole.scaled(0.5)[2:])
    return room if random.random() < 0.6 else room[part.slices]


def in_clutter(label, rooms):
    """Taught in a box before one of these photographs, and shown cropped to a rougher box."""
    taught, more = some_sides(label, 6)

    def placed(cut, *pose):
        room = cv2.resize(pictures.read(random.choice(rooms)), (400, 360))
        image, mask = staging.paste(room, cut, random.uniform((110, 110), (290, 250)), *pose)
        return image, Box(*cv2.boundingRect(mask))

    def new_view():
        cut = new_cut(label, taught)
        image, box = placed(cut, *random.uniform((0.7, -15, 0.6), (1.7, 15, 1.2)))
        box = box.grown(random.uniform(1, 1.15)).intersection(Box.whole(image.shape))
        return relit(image[box.slices]) if random.random() < 0.25 else image[box.slices]

    return map(placed, cuts(taught, more)), new_view


def on_desk(desk, zoom, sizes):
    """A world whose pictures have no box, and all show the same desk behind the object."""

    def placed(cut):
        image = staging.paste(desk, cut, random.normal((120, 100), 5), zoom)[0]
        return jiggled(image) if random.random() < 0.5 else image

    def stage(label):
        taught, more = some_sides(label, 6, more=(0, 0, 3))
        lessons = ((placed(cut), None) for cut in cuts(taught, more))
        return lessons, lambda: on_some_day(placed(new_cut(label, taught)))

    return World(staging.LABELS, stage, sizes, decoy=lambda _: on_some_day(jiggled(desk)))


def photographed(rows, taught, sizes):
    """A world of photographs, of which a class is taught from a number in the range `taught`."""
    grouped = staging.sides(rows)

    def stage(label):
        paths = random.permutation(grouped[label])
        count = min(random.integers(*taught), len(paths) - 1)
        return photographs(paths[:count]), lambda: pictures.read(random.choice(paths[count:]))

    return World(sorted(grouped), stage, sizes)


def face(label):
    """Taught from its one photograph, and shown mirrored, turned and lit from another side."""
    image = pictures.read(dict(pictures.train("orl-1"))[label])
    mirrored = cv2.cvtColor(cv2.flip(image, 1), cv2.COLOR_BGR2BGRA)

    def new_view():
        posed = staging.turned(mirrored, random.uniform(-MOST_TURN, MOST_TURN))
        light = np.linspace(*random.uniform(0.7, 1.15, 2), image.shape[1])[:, None]
        seen = np.where(posed[..., 3:] > 250, posed, mirrored)[..., :3]
        return jiggled(jiggled(np.uint8(np.minimum(seen * light, 255))))

    return [(image, None)], new_view


def worlds():
    few = [10] * 4 + [3] * 10 + [1] * 20
    for stage, sizes, decoy in (
        (lambda label: turntable(label, SIX[label]), [50] * 40, None),
        (lambda label: turntable(label, FOUR[label]), [50] * 15, None),
        (in_part, [50] * 3 + [20] * 3, twin),
    ):
        yield World(staging.LABELS, stage, sizes + few, photographed_side, decoy)
    for count in (40, 10, 10, 3, 1, 1, 1):
        rooms = random.choice(staging.BACKGROUNDS, count)
        stage, decoy = (functools.partial(each, rooms=rooms) for each in (in_clutter, left_behind))
        yield World(staging.LABELS, stage, [16, 3, 3, 1, 1, 1], decoy=decoy)
    yield photographed(pictures.train("caltech101-30"), (10, 26), [50, 50, 50, 10, 10, 3, 3, 1])
    yield photographed(pictures.train("grocery-5"), (3, 6), [40] * 4 + few[::2])
    yield World(sorted(dict(pictures.train("orl-1"))), face, [20] * 6 + [3] * 3 + [1] * 3)
    for number in range(24):
        desk = staging.background(random, (240, 200))
        desk = desk if number % 3 else cv2.blur(desk, (150, 150))  # a plain one
        yield on_desk(desk, random.uniform(0.9, 1.5), random.permutation([1, 2, 3, 8])[:3])


def episode(eye, world, size, camera, most=400):
    """Teach some classes, then yield (label, picture): taught and untaught in turn, and clutter."""
    labels = list(random.permutation(world.labels))
    staged = {label: world.stage(label) for label in labels[:size]}
    eye.learn_all((n, camera(image), box) for n in staged for image, box in staged[n][0])
    for number in range(min(most, 30 * size)):
        label = random.choice(labels[:size] if number % 2 else labels[size:])
        if not number % 20:
            image = staging.frame([], random).image
        elif world.decoy and number % 20 in (6, 12):
            image = world.decoy(staged[random.choice(labels[:size])][1]())
        elif label in staged:
            image = staged[label][1]()
        else:
            image = world.stranger(label) if world.stranger else world.stage(label)[1]()
        yield label, camera(image)
