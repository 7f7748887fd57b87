"""A reader's random moves on a page, and what the page then shows."""

import random

from tests.browser.harness import settle

WORDS = ["the", "soup", "moon", "chef", "tide", "king", "woman", "Planet", "mooon", "moon soup", ""]
NUMBERS = ["0", "0.5", "1", "2", "3", "4", "7", "12", "30", "-1", ""]
TEXTS = ["the tide turns", "the chef stirs the soup\nthe moon rises", "king, woman, moon, soup", "?!", ""]
SLOW = "wikipedia"
"""A corpus that no move chooses."""

_SHOWN = """() => {
  const words = (element) => {
    const copy = element.cloneNode(true);
    copy.querySelectorAll("[data-keep], .canvas").forEach((each) => each.remove());
    return copy.textContent.replace(/\\s+/g, " ").trim();
  };
  const shown = {};
  for (const control of document.querySelectorAll(".controls .control:not([hidden])")) {
    const [input, range] = ["[name]", "[type=range]"].map((part) => control.querySelector(part));
    const problem = [words(control.querySelector(".problem")), input.ariaInvalid];
    shown[input.id] = [input.value, input.options?.length, ...problem, range?.value, range?.max];
  }
  for (const widget of document.querySelectorAll(".widget")) {
    shown[`${widget.id} problem`] = words(widget.querySelector(".problem.general"));
  }
  // A region that failed keeps its last result, where a fresh page has none.
  for (const region of document.querySelectorAll(".view, .live")) {
    const failed = region.matches(".behind") || !words(region);
    const figures = [...region.querySelectorAll("[data-figure]")].map((each) => each.dataset.figure);
    shown[region.id] = failed ? null : [words(region), ...figures];
  }
  shown.prose = [...document.querySelectorAll("main > p")].map(words);
  shown.settings = [...document.querySelectorAll("#changed:not([hidden])")].map(words);
  shown.links = [...document.querySelectorAll(".rail a[data-carry]")].map(
    (link) => [...new URLSearchParams(link.search)].join(),
  );
  return shown;
}"""


def shown(page):
    """Every control, message, sentence and figure, once the page has caught up."""
    settle(page)
    return page.evaluate(_SHOWN)


class Reader:
    """Makes random moves, most of them in one or two widgets and with no pause between."""

    def __init__(self, page, seed):
        self.page, self.random, self.log = page, random.Random(seed), []
        self.first_step = page.evaluate("navigation.currentEntry.index")
        ids = page.locator(".widget").evaluate_all("all => all.map(each => each.id)")
        self.widgets = self.random.sample(ids, min(2, len(ids)))

    def move(self, count):
        """Make so many moves, and then leave the control in hand."""
        moves = [self.type] * 4 + [self.slide, self.choose, self.follow, self.pick] * 2
        moves += [self.press, self.play, self.reset, self.back, self.wait, self.wait]
        goal = len(self.log) + count
        while len(self.log) < goal:
            move = self.random.choice(moves)
            if made := move(self.random.choice(self.widgets)):
                self.log.append(f"{move.__name__} {made}")
        self.page.evaluate(
            """() => {
              document.activeElement.blur();
              document.querySelector("[aria-label^=Pause]")?.click();
            }"""
        )

    def any_of(self, selector):
        found = self.page.locator(selector).filter(visible=True).element_handles()
        return self.random.choice(found) if found else None

    def type(self, widget):
        if box := self.any_of(f"#{widget} .control :is([type=text], [type=number], textarea)"):
            name, kind = box.evaluate("box => [box.name, box.type]")
            typed = self.random.choice({"text": WORDS, "number": NUMBERS, "textarea": TEXTS}[kind])
            box.evaluate("box => { box.focus(); box.select(); }")
            self.page.keyboard.insert_text(typed) if typed else self.page.keyboard.press("Delete")
            ending = self.random.choice([None, "Enter", "Tab"])
            if ending:
                self.page.keyboard.press(ending)
            return f"{name}={typed!r} {ending}"
        return None

    def slide(self, widget):
        if slider := self.any_of(f"#{widget} [type=range]"):
            # Only the sliders that play go to their far end, since the others are slow there.
            ends = ["End"] * slider.evaluate("range => range.matches('.plays *')")
            keys = self.random.choices(["ArrowLeft", "ArrowRight", "Home", *ends], k=2)
            slider.focus()
            for key in keys:
                self.page.keyboard.press(key)
            return f"{slider.get_attribute('aria-labelledby')} {keys}"
        return None

    def press(self, widget):
        if box := self.any_of(f"#{widget} [type=number]"):
            box.focus()
            self.page.keyboard.press(key := self.random.choice(["ArrowUp", "ArrowDown"]))
            return f"{box.get_attribute('name')} {key}"
        return None

    def choose(self, widget):
        if menu := self.any_of(f"#{widget} select"):
            values = menu.evaluate("menu => [...menu.options].map(each => each.value)")
            value = self.random.choice([each for each in values if each != SLOW])
            menu.focus()
            menu.select_option(value, force=True)
            return f"{menu.get_attribute('name')}={value}"
        return None

    def click(self, selector):
        """Find and click in one step, so that no reply can take the element away between the two."""
        return self.page.evaluate(
            """([selector, share]) => {
              const all = [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
              const one = all[Math.floor(share * all.length)];
              one?.focus();
              one?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
              return one && (one.dataset.set ?? one.ariaLabel ?? one.id);
            }""",
            [selector, self.random.random()],
        )

    def follow(self, widget):
        return self.click(f"a.set:not(.widget *, .exercises *, [data-set*={SLOW}])")

    def pick(self, widget):
        if link := self.click(f"#{widget} a.set:not([data-set*={SLOW}])"):
            return link
        self.page.locator(f"#{widget}").evaluate("widget => widget.scrollIntoView({ behavior: 'instant' })")
        if (figure := self.any_of(f"#{widget} .pickable .nsewdrag")) and (box := figure.bounding_box()):
            across, down = self.random.random(), self.random.random()
            self.page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])
            return f"{widget} at {across:.2f}, {down:.2f}"
        return None

    def play(self, widget):
        return self.click(f"#{widget} .transport button")

    def reset(self, widget):
        return self.click("#reset")

    def back(self, widget):
        if self.page.evaluate("navigation.currentEntry.index") > self.first_step:
            self.page.evaluate("new Promise((done) => { onpopstate = () => done(); history.back(); })")
            return "once"
        return None

    def wait(self, widget):
        self.page.wait_for_function("() => !document.querySelector('.htmx-request')")
        return "for the reply"
