"""As much of an xterm as it takes to know what text is on the screen."""

import codecs
import re

TOKEN = re.compile(
    r"\x1b\[(?P<arguments>[0-?]*)[ -/]*(?P<action>[@-~])"
    r"|\x1b\][^\a\x1b]*(?:\a|\x1b\\)"
    r"|\x1b(?:[ -/]+[0-~]|(?P<escape>[0-Z\\^-~]))"
    r"|(?P<character>[^\x1b])"
)


class Screen:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._rows = [[" "] * width for _ in range(height)]
        self._x = self._y = 0
        self._top, self._bottom = 0, height - 1
        self._last = " "
        self._unread = ""
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def lines(self) -> list[str]:
        return ["".join(row) for row in self._rows]

    def feed(self, output: bytes) -> None:
        text, at = self._unread + self._decoder.decode(output), 0
        while token := TOKEN.match(text, at):
            at = token.end()
            if token["character"]:
                self._put(token["character"])
            elif token["escape"] == "M":
                self._step(-1, self._top)
            elif token["action"] and token["action"] != "m":
                numbers = [int(n) if n.isdigit() else 0 for n in token["arguments"].split(";")]
                self._control(token["action"], numbers[0], numbers[-1])
            self._y = min(max(self._y, 0), self.height - 1)
        self._unread = text[at:]

    def _put(self, character: str) -> None:
        if character == "\r":
            self._x = 0
        elif character == "\n":
            self._step(1, self._bottom)
        elif character == "\b":
            self._x = max(self._x - 1, 0)
        elif character >= " ":
            if self._x >= self.width:
                self._x = 0
                self._step(1, self._bottom)
            self._rows[self._y][self._x] = self._last = character
            self._x += 1

    def _step(self, rows: int, edge: int) -> None:
        if self._y == edge:
            self._scroll(self._top, rows)
        else:
            self._y += rows

    def _scroll(self, top: int, up: int) -> None:
        for _ in range(abs(up)):
            del self._rows[top if up > 0 else self._bottom]
            self._rows.insert(self._bottom if up > 0 else top, [" "] * self.width)

    def _splice(self, start: int, removed: int, blanks: int) -> None:
        row = self._rows[self._y]
        row[start : start + removed] = " " * blanks
        row[:] = (row + [" "] * self.width)[: self.width]

    def _control(self, action: str, first: int, last: int) -> None:
        count = first or 1
        match action:
            case "H":
                self._x, self._y = (last or 1) - 1, count - 1
            case "A" | "B":
                self._y += count if action == "B" else -count
            case "C" | "D":
                self._x = max(self._x + (count if action == "C" else -count), 0)
            case "G":
                self._x = count - 1
            case "d":
                self._y = count - 1
            case "J":
                self._splice(self._x, self.width, 0)
                for row in self._rows[0 if first else self._y + 1 :]:
                    row[:] = " " * self.width
            case "K" if first == 1:
                self._splice(0, self._x + 1, self._x + 1)
            case "K":
                self._splice(0 if first else self._x, self.width, 0)
            case "X" | "P" | "@":
                self._splice(self._x, 0 if action == "@" else count, 0 if action == "P" else count)
            case "b":
                for _ in range(count):
                    self._put(self._last)
            case "r":
                self._top, self._bottom = count - 1, (last or self.height) - 1
                self._x = self._y = 0
            case "S" | "T":
                self._scroll(self._top, count if action == "S" else -count)
            case "M" | "L":
                self._scroll(self._y, count if action == "M" else -count)
