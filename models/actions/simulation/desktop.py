"""A simulated user with a mouse and a keyboard."""

from functools import partial

from models.actions.simulation import ambient, keys
from models.actions.simulation.drags import drag
from models.actions.simulation.scene import Zone, pasting, shading
from models.actions.simulation.user import SimulatedUser
from screentell.inference.networks.pointer import Shape


class DesktopUser(SimulatedUser):
    def take_turn(self) -> None:
        rng, scene = self.rng, self.scene
        if rng.random() < 0.2:
            self.loiter()
        if (top := scene.zones[0]).kind in ("menu", "dialog"):
            luck = rng.random()
            if luck < 0.14:
                keys.dismiss(self, top)
            elif luck < 0.26 and top.kind == "dialog":
                keys.fill_in(self, top)
            else:
                self.answer(top)
        else:
            acts = [
                self.click_widget,
                self.click_main,
                self.right_click,
                self.double_click,
                partial(drag, self),
                partial(keys.write, self),
                self.wait,
                self.scroll,
                self.follow_link,
                self.read_on,
                partial(keys.tab_through, self),
                partial(keys.add_entries, self),
            ]
            rng.choices(acts, [34, 8, 8, 13, 20, 9, 4, 5, 9, 5, 1.5, 2.5])[0]()
        self.pause(rng.choice([0.04, 0.1, 0.3, 0.7]))

    def answer(self, zone: Zone) -> None:
        cell = self.approach(zone)
        with self.labelled("left_click"):
            self.press(cell if zone.kind == "dialog" else None)
        if zone.kind == "dialog" and self.rng.random() < 0.5:
            self.soon(self.show("choice", shading(cell, self.rng.randint(20, 120))))
            return
        self.close_panel(zone)
        if self.rng.random() < 0.6:
            self.scene.run(0.07)
            self.consequence()

    def click_widget(self) -> None:
        rng = self.rng
        zone = rng.choice(self.scene.zones[:2])
        cell, luck = self.approach(zone), rng.random()
        selects = luck < 0.6 or (zone is self.side and luck > 0.8)
        with self.labelled("left_click"):
            if selects:
                self.scene.later(rng.choice([0.02, 0.11]), partial(self.select, zone, cell))
            self.press(cell)
        if luck > 0.8 and zone is not self.side:
            self.await_panel("menu", cell[0], cell[3], 0)
        elif luck > 0.8:
            self.soon(partial(self.slide, (0, cell[3], cell[2], zone.box[3]), rng.choice([-3, 2, 5]) * zone.cell[1]))
        elif luck > 0.35:
            self.consequence()

    def click_main(self) -> None:
        rng, scene = self.rng, self.scene
        self.approach(self.main)
        (x, y), reach = scene.at, rng.choice([6, 12, 30, 70])
        with self.labelled("left_click"):
            if self.main.kind == "text":
                scene.caret = (x, y)
                scene.layers.pop("chosen text", None)
                if rng.random() < 0.5:
                    self.select(self.main, (self.main.box[0], int(y) - 9, scene.width, int(y) + 9))
            else:
                spot = shading((int(x - reach), int(y - reach), int(x + reach), int(y + reach)), rng.randint(40, 200))
                self.soon(partial(scene.paint, spot), rng.choice([0, 0.09]))
            self.press()

    def right_click(self) -> None:
        zone = self.rng.choice(self.scene.zones)
        cell, gap = self.approach(zone), self.rng.choice([0, 1, 2, 6])
        with self.labelled("right_click"):
            if zone is self.side:
                self.select(zone, cell)
            self.press(seconds=self.rng.choice([0.03, 0.09]))
        self.await_panel("menu", self.scene.at[0] + gap, self.scene.at[1] + gap, 0)

    def double_click(self) -> None:
        rng, scene = self.rng, self.scene
        zone = self.main if self.main.kind == "text" and rng.random() < 0.8 else self.side
        cell, (x, y) = self.approach(zone), scene.at
        with self.labelled("double_click"):
            if zone is self.side:
                self.select(zone, cell)
            else:
                scene.caret = scene.at
            self.press(seconds=0.07)
            scene.run(rng.uniform(0.07, 0.14))
            if zone is self.main:
                self.select(zone, (int(x - rng.uniform(6, 60)), int(y) - 9, int(x + rng.uniform(12, 60)), int(y) + 9))
            self.press(cell if zone is self.side else None, 0.07)
        if zone is self.side:
            self.consequence()
        self.pause(0.15)

    def scroll(self) -> None:
        rng = self.rng
        zone = rng.choice([self.side, self.main, self.main])
        self.approach(zone)
        notch, parts = rng.choice([-1, 1]) * rng.randint(14, 100), rng.choice([1, 1, 3])
        with self.labelled("scroll"):
            for index in range(rng.randint(2, 12)):
                self.pause(rng.choice([0.05, 0.05, 0.08, 0.25]) if index else 0)
                for part in range(parts):
                    self.scene.later(0.05 * part, partial(self.slide, zone.box, notch // parts))
        self.pause(0.4)

    def read_on(self) -> None:
        """A small, smooth scroll, as of a touchpad, under a pointer that drifts."""
        rng, scene = self.rng, self.scene
        self.approach(self.main)
        (x, y), drift = scene.at, [rng.gauss(0, rng.choice([0, 8, 30])) for _ in "xy"]
        distance, done = rng.choice([-1, 1]) * rng.uniform(30, 260), [0]

        def glide(share: float) -> None:
            scene.at = x + drift[0] * share, y + drift[1] * share
            if step := round(distance * (1 - (1 - share) ** 2)) - done[0]:
                done[0] += step
                self.slide(self.main.box, step)

        with self.labelled("scroll"):
            scene.run(rng.uniform(0.25, 1.3), glide)
        self.pause(0.4)

    def follow_link(self) -> None:
        rng, scene = self.rng, self.scene
        cell = self.approach(rng.choice(scene.zones))
        scene.shape = rng.choice([Shape.HAND, Shape.HAND, None])
        if scene.shape:  # a browser shows where a link leads
            scene.layers["status"] = pasting(ambient.sign(scene, rng.randint(90, 300), 20), 0, scene.height - 20)
        self.pause(0.15)
        with self.labelled("left_click"):
            self.press(cell)
        self.await_page()

    def wait(self) -> None:
        """No action: the program changes by itself, as when slow work ends."""
        self.scene.run(self.rng.uniform(0.9, 1.8))
        self.consequence()
        self.scene.run(0.5)

    def loiter(self) -> None:
        """No action: rest on something, perhaps until its tooltip shows, or wave the pointer about."""
        rng, scene = self.rng, self.scene
        self.approach(scene.zones[0] if len(scene.zones) > 3 else rng.choice(scene.zones))
        if rng.random() < 0.4:
            scene.run(rng.uniform(0.4, 0.8))
            scene.layers["tip"] = pasting(
                scene.picture(rng.randint(40, 260), rng.randint(18, 30)), scene.at[0], scene.at[1] + 18
            )
        for _ in range(rng.choice([0, 0, 2])):
            self.move((scene.at[0] + rng.gauss(0, 50), scene.at[1] + rng.gauss(0, 50)), 1.5)
        self.pause(0.35)
