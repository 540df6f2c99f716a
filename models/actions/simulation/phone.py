"""A simulated user with a touch screen."""

from functools import partial

import cv2
import numpy as np

from models.actions.simulation import ambient, soft_keys
from models.actions.simulation.scene import Zone, pasting, shading
from models.actions.simulation.user import SimulatedUser
from screentell.inference.networks.pointer import Shape
from screentell.vision.images import Image, crop


class PhoneUser(SimulatedUser):
    PHONE = True

    def __init__(self, backgrounds: list[Image], seed: int) -> None:
        super().__init__(backgrounds, seed)
        scene = self.scene
        self.dots = self.rng.choice([0, 0.6, 1, 1])  # how often a touch's dot is seen
        self.main = self.side = Zone("list", (0, 50, scene.width, scene.height), (scene.width, scene.height // 11))
        scene.zones, scene.shape = [self.main], Shape.TOUCH

    def take_turn(self) -> None:
        rng, scene = self.rng, self.scene
        scene.at = rng.uniform(12, scene.width - 12), rng.uniform(20, scene.height - 20)
        scene.hidden = rng.random() >= self.dots
        acts = [self.tap, self.swipe, self.carry, self.ask, self.write, self.hold]
        rng.choices(acts, [6, 3, 1.5, 1.5, 1.5, 0.7])[0]()
        if rng.random() < 0.3:  # the status bar, a toast or late content
            top = rng.choice([0, scene.height - 50, rng.randrange(scene.height - 50)])
            patch = scene.picture(rng.randint(20, scene.width), rng.randint(12, 45))
            scene.later(rng.uniform(0.1, 1.2), partial(scene.paint, pasting(patch, 0, top)))
        scene.run(rng.uniform(0.6, 1.5))

    def lift(self) -> None:
        self.scene.later(self.rng.uniform(0, 0.25), partial(setattr, self.scene, "hidden", True))

    def tap(self) -> None:
        rng, scene = self.rng, self.scene
        x, y = map(int, scene.at)
        cell = rng.choice([(x - 20, y - 12, x + 20, y + 12), (0, y - 20, scene.width, y + 20)])
        with self.labelled("tap"):
            self.press(cell, 0.1)
        self.lift()
        if (luck := rng.random()) < 0.15:
            self.await_page()
        elif luck < 0.45:
            self.soon(
                partial(scene.paint, pasting(scene.picture(rng.randint(40, 150), rng.randint(24, 150)), x - 30, y - 12))
            )
        else:
            self.soon(partial(self.transition, (0, 16, scene.width, scene.height)), rng.uniform(0, 0.25))

    def hold(self) -> None:
        """The row lights up, and is chosen or shows a menu while the finger is still down."""
        rng, scene = self.rng, self.scene
        x, y = map(int, scene.at)
        row, menu = (0, y - 20, scene.width, y + 20), ambient.sign(scene, 120, rng.randint(60, 160))
        with self.labelled("long_press"):
            scene.paint(shading(row, rng.randint(8, 30)))
            scene.run(rng.uniform(0.45, 0.7))
            scene.paint(rng.choice([shading(row, 60), pasting(menu, min(x, scene.width - 120), max(y - len(menu), 0))]))
            scene.run(rng.uniform(0.15, 0.6))
        self.lift()

    def ask(self) -> None:
        """One tap brings up a dialog over a scrim, and another on one of its buttons puts it away."""
        rng, scene = self.rng, self.scene
        x, y = map(int, scene.at)
        with self.labelled("tap"):
            self.press((x - 30, y - 14, x + 30, y + 14), 0.1)
        self.lift()
        margin, height = rng.choice([0, 20, 36]), rng.randint(100, scene.height // 2)
        top = (scene.height - height) // (2 if margin else 1)
        panel, depth = ambient.sign(scene, scene.width - 2 * margin, height), rng.randint(50, 150)

        def draw(share: float, picture: Image) -> None:
            picture[:] = cv2.convertScaleAbs(picture, alpha=1 - share * depth / 255)
            pasting(panel, margin, top, share)(picture)

        shares = rng.choice([[1], [0.4, 0.8, 1], [0.2, 0.5, 0.8, 1]])
        for share in shares:
            scene.run(0.06)
            scene.layers["dialog"] = partial(draw, share)
        scene.run(rng.uniform(0.7, 2))
        x, y = rng.randint(margin + 30, scene.width - margin - 30), top + height - rng.choice([22, 22, height // 2])
        scene.at, scene.hidden = (x, y), rng.random() >= self.dots
        with self.labelled("tap"):
            button, row = (x - 30, y - 14, x + 30, y + 14), (margin, y - 18, scene.width - margin, y + 18)
            self.press(rng.choice([button, row]), rng.choice([0.1, 0.2]))
        self.lift()
        for share in reversed(shares):
            scene.layers["dialog"] = partial(draw, share)
            scene.run(0.06)
        del scene.layers["dialog"]
        if rng.random() < 0.5:
            self.soon(partial(ambient.toast, scene), rng.uniform(0, 0.8))

    def write(self) -> None:
        soft_keys.write(self, shows_touches=self.dots == 1)
        self.scene.at = self.rng.uniform(12, self.scene.width - 12), self.rng.uniform(20, self.scene.height / 2)
        self.scene.hidden = self.rng.random() >= self.dots
        with self.labelled("tap"):
            self.press(self.main.cell_at(*self.scene.at), 0.1)
        self.lift()
        self.soon(partial(self.transition, (0, 16, self.scene.width, self.scene.height)))

    def swipe(self) -> None:
        rng, scene = self.rng, self.scene
        axis, (x, y) = int(rng.random() < 0.25), scene.at
        length, page = (scene.width, scene.height)[1 - axis], crop(scene.base, self.main.box).copy()
        reach = rng.uniform(0.25, 0.5) * length * (1 if scene.at[1 - axis] < length / 2 else -1)
        momentum, shown = rng.choice([0, 0.5, rng.uniform(1, 4)]), [0]

        def slide(offset: float) -> None:
            if round(offset) != shown[0]:
                shown[0] = round(offset)
                scene.paint(pasting(np.roll(page, shown[0], axis), *self.main.box[:2]))

        def pull(share: float) -> None:
            scene.at = (x + reach * share**1.5, y) if axis else (x, y + reach * share**1.5)
            slide(reach * share**1.5)

        with self.labelled("scroll"):
            self.pause(0.06)
            scene.run(rng.choice([rng.uniform(0.12, 0.4), rng.uniform(0.3, 1.5)]), pull)
        self.lift()
        scene.run(0.3 + 0.25 * momentum, lambda share: slide(reach * (1 + momentum * (1 - (1 - share) ** 3))))

    def carry(self) -> None:
        rng, scene = self.rng, self.scene
        x, y = scene.at
        cell = self.main.cell_at(x, y) or (0, 0, scene.width, 50)
        row, sideways = crop(scene.base, cell).copy(), rng.random() < 0.3
        reach = rng.uniform(60, scene.height / 3) * (
            1 if (x < scene.width / 2 if sideways else y < scene.height / 2) else -1
        )

        def pull(share: float) -> None:
            offset = reach * share * share * (3 - 2 * share)
            scene.at = (x + offset, y) if sideways else (x, y + offset)
            scene.layers["drag"] = pasting(row, offset * sideways, cell[1] + offset * (not sideways))

        with self.labelled("drag") as label:
            scene.paint(shading(cell, rng.randint(10, 80)))
            self.pause(0.15)
            scene.run(rng.uniform(0.4, 1.4), pull)
            label["x2"], label["y2"] = scene.at
        self.lift()
        scene.paint(scene.layers.pop("drag"))
        if rng.random() < 0.5:
            self.soon(partial(self.slide, (0, cell[1], scene.width, scene.height), -len(row)), 0.15)
